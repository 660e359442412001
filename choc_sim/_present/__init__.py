"""What people read: figures, pages, spreadsheets and the terminal."""
