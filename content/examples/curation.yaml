# Invented, like the sessions that it describes.
77fb2c0a:
  summary: Where the study starts. The forecast runs warm on still nights, and two forks try a fix each.
  tags: [frost, diagnosis]
  featured: true

f6c85c17:
  summary: The new rule against an autumn that it had never seen.
  featured: true
