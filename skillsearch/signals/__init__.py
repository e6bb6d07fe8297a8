"""Sources of evidence that a posting needs a skill."""
