"""TensorFlow Model Analysis: its configs, its output, and the gate on its validator."""

# In each model's folder of output, for TensorBoard.
EVENT_FILE = "events.out.tfevents.rdi_tf"
