"""The `signal_detector` component."""
