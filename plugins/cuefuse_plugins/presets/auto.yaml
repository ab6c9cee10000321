description: Picks news or chapters from what is said.
choose:
  by: genre
  presets: {news: news, "*": chapters}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
