summary: Query the Graphify code graph before searching, and keep it current
