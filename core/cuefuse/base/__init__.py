"""What every layer needs: errors, files, YAML, progress and pretrained weights."""
