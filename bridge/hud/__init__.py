"""What is on the lens. Other packages reach it through `Display`, `Lenses` and `CardArchive`, and get snapshots."""
