docs:
  review:
    - A new page is in the navigation, and a renamed heading breaks no link to its anchor.
  security:
    - Real keys or internal addresses in examples and screenshots, and scripts loaded from other sites.
