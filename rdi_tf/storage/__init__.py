"""Files and folders, local or remote. Nothing here knows of rows."""
