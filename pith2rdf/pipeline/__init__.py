"""The one way from inputs to graphs: read, verify, map, check, stage, link. Commands deliver the result."""
