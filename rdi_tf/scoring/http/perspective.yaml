# The Perspective API's AnalyzeComment method, on any server that speaks it.
format_version: 1
url: ${PERSPECTIVE_URL}/v1alpha1/comments:analyze?key=${PERSPECTIVE_API_KEY}
# With no language given, a comment whose language cannot be detected is refused.
request: |
  {
    "comment": {"text": "{{text}}"},
    "requestedAttributes": {"TOXICITY": {}},
    "languages": ["en"],
    "doNotStore": true
  }
score: attributeScores.TOXICITY.summaryScore.value
calls_per_second: 1  # The default quota.
max_bytes: 20000
blank_score: 0  # An empty comment is refused.
