"""The Scene Mapping Module: occupancy and labels from depth, kept from run to run."""
