"""What is asked, how an answer is judged, and what is answered."""
