"""What rules ask about a project. Each question is answered once, here."""
