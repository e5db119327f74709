"""What a run leaves behind: the edited files, the record, the originals and the reports."""
