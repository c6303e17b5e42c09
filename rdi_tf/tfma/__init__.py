"""TensorFlow Model Analysis: its configs, its output, and the gate's limits and result."""

# In each model's folder of output, for TensorBoard.
EVENT_FILE = "events.out.tfevents.rdi_tf"
