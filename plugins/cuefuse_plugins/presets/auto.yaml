description: Picks news or chapters from what is said.
choose:
  by: genre
  presets: {news: news, "*": chapters}
extractors:
  speech: {quick: true}
fast:
  whisper: {over: worth_hearing, beam: 1, model: openai/whisper-tiny}
  speakers: false
  changes: false
  cut_frames: {in_pauses_of: quick_speech}
