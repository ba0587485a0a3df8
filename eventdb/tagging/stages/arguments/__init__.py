"""The agent, patient, location and time of each event."""
