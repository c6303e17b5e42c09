"""The main job, for any task: a base model, a method, an evaluation and an export."""
