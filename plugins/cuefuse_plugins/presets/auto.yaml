description: Picks news or chapters from what is said.
choose:
  by: genre
  presets: {news: news, "*": chapters}
extractors:
  speech: {quick: true}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  speakers: false
  worth_seeing: {share: 0.1}
  changes: {rate: 1}
