"""What each task brings: its data, its model, its counterfactuals and its tests."""
