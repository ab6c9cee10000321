# The built-in plugins. Written by scripts/write_catalogue.py.
presets: cuefuse_plugins.presets
plugins:
- kind: extractor
  name: anchor
  import: cuefuse_plugins.video.anchor:Anchor
  provides:
  - anchor
  summary: Finds the presenter shots that recur through a programme, for several anchors and cameras.
- kind: extractor
  name: black
  import: cuefuse_plugins.video.black:Black
  provides:
  - black
  summary: Stretches in which the picture is black, apart from at most a small logo.
- kind: extractor
  name: caption_gaps
  import: cuefuse_plugins.text.delivery:CaptionGaps
  provides:
  - caption_gaps
  summary: The gaps between cues, valued by their length in seconds. They need not be pauses in the sound.
- kind: extractor
  name: caption_lag
  import: cuefuse_plugins.speech.lag:CaptionLag
  provides:
  - caption_lag
  summary: The captions' lag in seconds as it drifts, from where they hold the words that Whisper hears in a few samples.
- kind: extractor
  name: caption_offset
  import: cuefuse_plugins.speech.lag:CaptionOffset
  provides:
  - caption_lag
  summary: The captions' lag in seconds, where they begin and end with the speech at one fixed offset.
- kind: extractor
  name: caption_samples
  import: cuefuse_plugins.speech.lag:CaptionSamples
  provides:
  - caption_samples
  summary: Short stretches of speech from end to end, on which the captions' lag is measured.
- kind: extractor
  name: caption_words
  import: cuefuse_plugins.speech.caption_words:CaptionWords
  provides:
  - words
  - caption_marks
  summary: The words of the captions, moved to when they were said, and the captioner's marks.
- kind: extractor
  name: changes
  import: cuefuse_plugins.video.changes:Changes
  provides:
  - glimpses
  summary: 'Picks the glimpses in which shots are looked for: about ten frames a second where the picture changes.'
- kind: extractor
  name: chapter_tagger
  import: cuefuse_plugins.text.chapter_tagger:ChapterTagger
  provides:
  - chapter_odds
  summary: The log-odds that each English sentence opens a chapter, from a small model that reads the talk around it.
- kind: extractor
  name: cohesion
  import: cuefuse_plugins.text.cohesion:Cohesion
  provides:
  - cohesion
  summary: How alike in meaning the text on the two sides of each sentence's start is. It dips where the topic changes.
- kind: extractor
  name: colours
  import: cuefuse_plugins.video.descriptors:Colours
  provides:
  - colours
  summary: 'Each shot''s colours: the share of its pixels in twelve hues, each dark, pale or vivid, and in five greys.'
- kind: extractor
  name: commercial_signs
  import: cuefuse_plugins.together.commercial_signs:CommercialSigns
  provides:
  - commercial_signs
  summary: 'For each second: loud, compressed sound; quick cuts; a spot''s length between separators; black on both sides.'
- kind: extractor
  name: cut_estimate
  import: cuefuse_plugins.video.shots.estimate:CutEstimate
  provides:
  - estimated_cuts
  - key_frames
  summary: Estimates cuts without decoding between key frames.
- kind: extractor
  name: cut_frames
  import: cuefuse_plugins.video.shots.exact:CutFrames
  provides:
  - cut_frames
  summary: Lists the frames around each cut that fell between two glimpses with other frames between them.
- kind: extractor
  name: delivery
  import: cuefuse_plugins.text.delivery:Delivery
  provides:
  - pacing
  - position
  - lulls
  - punctuation
  - turns
  summary: 'For each sentence: its `pacing` and `position`, the `lulls` before it, its `punctuation`, and speakers'' `turns`.'
- kind: extractor
  name: embedded_captions
  import: cuefuse_plugins.speech.captions:EmbeddedCaptions
  provides:
  - captions
  summary: The cues carried inside the media, as a subtitle stream or as EIA-608.
- kind: extractor
  name: embeddings
  import: cuefuse_plugins.text.embeddings:Embeddings
  provides:
  - embeddings
  summary: A unit vector for each sentence, from a sentence-transformers model. Case and punctuation play no part.
- kind: extractor
  name: face_embeddings
  import: cuefuse_plugins.video.embeddings:FaceEmbeddings
  provides:
  - face_embeddings
  summary: 'Pretrained features of the largest face, NaN where there is none: its eyes'' half and its mouth''s half.'
- kind: extractor
  name: faces
  import: cuefuse_plugins.video.faces:Faces
  provides:
  - faces
  - face_boxes
  - looks
  summary: Finds frontal faces with OpenCV's cascade.
- kind: extractor
  name: features
  import: cuefuse_plugins.together.features:Features
  provides:
  - features
  summary: Your own timed features, from `talk.FILE.csv` or `talk.FILE.npy` beside the recording.
- kind: extractor
  name: fingerprint
  import: cuefuse_plugins.audio.fingerprint:Fingerprint
  provides:
  - fingerprint
  summary: A 24-bit code for every 32 ms, by which the same sound is known again. It is missing in silence.
- kind: extractor
  name: genre
  import: cuefuse_plugins.text.genre:Genre
  provides:
  - genre
  summary: One span, labelled `news` or `talk` by a sample of the sentences, and valued above 0 for news.
- kind: extractor
  name: language
  import: cuefuse_plugins.text.genre:Language
  provides:
  - language
  summary: One span, labelled with the ISO code of the words' language. It is absent where that is not known.
- kind: extractor
  name: lexical_cohesion
  import: cuefuse_plugins.text.cohesion:LexicalCohesion
  provides:
  - lexical_cohesion
  - lexical_chains
  summary: How many of its rarer words the text on the two sides of each sentence's start shares. It needs no model.
- kind: extractor
  name: llm_chapters
  import: cuefuse_plugins.text.llm_chapters:LlmChapters
  provides:
  - llm_chapters
  - llm_summaries
  - llm_odds
  summary: Chapters, titles, summaries and commercials from the language model that the user names with --llm.
- kind: extractor
  name: logo
  import: cuefuse_plugins.video.logo:Logo
  provides:
  - logo
  summary: Finds where the station's logo shows, opaque or see-through, learning it from the recording itself.
- kind: extractor
  name: loudness
  import: cuefuse_plugins.audio.loudness:Loudness
  provides:
  - loudness
  summary: 'Loudness in LUFS, forty times a second: the K-weighted level of the sound mixed down to mono.'
- kind: extractor
  name: mfcc
  import: cuefuse_plugins.audio.timbre:Mfcc
  provides:
  - mfcc
  summary: 'Mel-frequency cepstral coefficients: the shape of the spectrum in a few numbers.'
- kind: extractor
  name: motion
  import: cuefuse_plugins.video.motion:Motion
  provides:
  - motion
  summary: The mean optical flow within shots, in picture widths a second. Transitions do not count as motion.
- kind: extractor
  name: movement
  import: cuefuse_plugins.video.movement:Movement
  provides:
  - movement
  summary: The logarithms of the camera's motion and, in each sixteenth of the picture, of other motion and of change.
- kind: extractor
  name: music
  import: cuefuse_plugins.audio.music:Music
  provides:
  - music
  summary: Where music plays, to the second, labelled `music` or `speech over music`. The value is its probability.
- kind: extractor
  name: names
  import: cuefuse_plugins.text.names:Names
  provides:
  - names
  summary: Each mention of a person, a place or an organisation, at the time of its sentence.
- kind: extractor
  name: onnx
  import: cuefuse_plugins.together.onnx_network:OnnxNetwork
  provides: []
  summary: Runs an ONNX network of your choice on windows of sound or on frames, and gives its output as a series.
- kind: extractor
  name: pauses
  import: cuefuse_plugins.audio.speech:Pauses
  provides:
  - pauses
  summary: The gaps between stretches of speech. The value of each is its length in seconds.
- kind: extractor
  name: picture_embeddings
  import: cuefuse_plugins.video.embeddings:PictureEmbeddings
  provides:
  - picture_embeddings
  summary: 'Pretrained features of the whole frame: DINOv2''s summary token and the mean of its patches.'
- kind: extractor
  name: picture_novelty
  import: cuefuse_plugins.together.novelty:PictureNovelty
  provides:
  - picture_novelty
  summary: How far colours and texture move across each moment, as with a new scene, in standard deviations.
- kind: extractor
  name: pitch
  import: cuefuse_plugins.audio.pitch:Pitch
  provides:
  - pitch
  summary: The fundamental frequency in hertz, fifty times a second. It is missing where the sound is not voiced.
- kind: extractor
  name: pitch_jumps
  import: cuefuse_plugins.audio.prosody:PitchJumps
  provides:
  - pitch_jumps
  - significant_pauses
  summary: The jump in pitch across each pause, in semitones, and the pauses at which it is a reset.
- kind: extractor
  name: rapidity
  import: cuefuse_plugins.audio.rapidity:Rapidity
  provides:
  - rapidity
  summary: Syllables a second of speech, not counting the pauses. It is missing where hardly anything is said.
- kind: extractor
  name: repeats
  import: cuefuse_plugins.audio.repeats:Repeats
  provides:
  - repeats
  summary: Sound that occurs more than once in the recording. Every occurrence is marked, the first too.
- kind: extractor
  name: sales_talk
  import: cuefuse_plugins.text.sales_talk:SalesTalk
  provides:
  - sales_talk
  summary: 'For each sentence: which set phrases of advertising it has, how near others lie, and whether it names a sponsor.'
- kind: extractor
  name: screen_text
  import: cuefuse_plugins.video.screen_text:ScreenText
  extra: ocr
  provides:
  - screen_text
  summary: Reads the text on the screen with RapidOCR, wherever new lettering has come to rest.
- kind: extractor
  name: sentences
  import: cuefuse_plugins.text.sentences:Sentences
  provides:
  - sentences
  summary: Sentences, from cues of any length, with or without punctuation.
- kind: extractor
  name: shot_scan
  import: cuefuse_plugins.video.shots.scan:ShotScan
  provides:
  - rough_transitions
  - highlights
  - flow
  summary: Finds cuts, dissolves and fades among the glimpses, and notes their motion and brightness.
- kind: extractor
  name: shots
  import: cuefuse_plugins.video.shots.exact:Shots
  provides:
  - shots
  - transitions
  summary: Shots, and the cuts, dissolves and fades between them. Flashes, insets and tickers start no shot.
- kind: extractor
  name: silence
  import: cuefuse_plugins.audio.loudness:Silence
  provides:
  - silence
  summary: Where there is next to no sound at all, as between commercials. A pause in a room is seldom silence.
- kind: extractor
  name: slide_headings
  import: cuefuse_plugins.video.slides.reading:SlideHeadings
  extra: ocr
  provides:
  - slide_headings
  summary: The heading of each slide section, as it is written. It runs when the `ocr` extra is installed.
- kind: extractor
  name: slide_moments
  import: cuefuse_plugins.video.slides.moments:SlideMoments
  provides:
  - slide_moments
  summary: Key frames where the picture stands still, and two frames a second where a still picture changes.
- kind: extractor
  name: slides
  import: cuefuse_plugins.video.slides.slides:Slides
  provides:
  - slides
  - slide_sections
  - heading_places
  summary: Slides, text-only ones included. One with a new heading is a `heading`; a new bullet or figure is `continued`.
- kind: extractor
  name: sound_embeddings
  import: cuefuse_plugins.audio.embeddings:SoundEmbeddings
  provides:
  - sound_embeddings
  summary: 'Pretrained features of any sound: the mean of some layers of Whisper''s encoder, twice a second.'
- kind: extractor
  name: sound_novelty
  import: cuefuse_plugins.together.novelty:SoundNovelty
  provides:
  - sound_novelty
  summary: How far the timbre moves across each moment, as with a new voice or room, in standard deviations.
- kind: extractor
  name: sound_peaks
  import: cuefuse_plugins.audio.rapidity:SoundPeaks
  provides:
  - sound_peaks
  summary: Peaks of the level in the band of the vowels. In speech, each is a syllable.
- kind: extractor
  name: speakers
  import: cuefuse_plugins.audio.speakers:Speakers
  provides:
  - speakers
  - speaker_changes
  - anyone_speaking
  summary: Speaker turns, which may overlap, and the moments at which another speaker comes in.
- kind: extractor
  name: spectrum
  import: cuefuse_plugins.audio.timbre:Spectrum
  provides:
  - spectrum
  summary: The spectrum's centroid, spread and roll-off in hertz, its flatness and flux, and the zero-crossing rate.
- kind: extractor
  name: speech
  import: cuefuse_plugins.audio.speech:Speech
  provides:
  - speech
  summary: Where someone is speaking, however quietly. With `speakers` turned off it is the same as `quick_speech`.
- kind: extractor
  name: sports
  import: cuefuse_plugins.video.sports:Sports
  provides:
  - sports
  summary: Finds sport played on grass, with the close-ups between its wide shots. The value is the pitch's share.
- kind: extractor
  name: stills
  import: cuefuse_plugins.video.stills:Stills
  provides:
  - stills
  summary: Picks moments in each shot for the other picture cues, on key frames where it can, since they decode alone.
- kind: extractor
  name: talk
  import: cuefuse_plugins.audio.speech:Talk
  provides:
  - talk
  summary: 'Speech segments: stretches of talk, which go on through short pauses.'
- kind: extractor
  name: texture
  import: cuefuse_plugins.video.descriptors:Texture
  provides:
  - texture
  summary: 'Each shot''s texture: in each ninth of the picture, the share of pixels on edges in four directions, or smooth.'
- kind: extractor
  name: transcript
  import: cuefuse_plugins.speech.captions:TranscriptCaptions
  provides:
  - captions
  summary: The cues of the transcript file beside the recording.
- kind: extractor
  name: valleys
  import: cuefuse_plugins.text.texttiling:Valleys
  provides:
  - valleys
  summary: 'TextTiling''s depth score: how deep a valley in cohesion each sentence starts in, at each scale.'
- kind: extractor
  name: voice
  import: cuefuse_plugins.audio.voice:Voice
  provides:
  - voice
  - quick_speech
  summary: The probability that a voice is heard, however quiet, and `quick_speech`, the stretches where it is high.
- kind: extractor
  name: whisper
  import: cuefuse_plugins.speech.whisper:Whisper
  provides:
  - words
  summary: Words from the sound, by Whisper. Only speech is transcribed, packed into full windows.
- kind: extractor
  name: wordless_genre
  import: cuefuse_plugins.text.genre:WordlessGenre
  provides:
  - genre
  summary: 'The genre of a recording without words: `talk` if it mostly shows slides with headings, and otherwise `news`.'
- kind: extractor
  name: worth_hearing
  import: cuefuse_plugins.speech.cascade:WorthHearing
  provides:
  - worth_hearing
  summary: All of the recording but the speech that is farthest from any pause, cut or new speaker, and music alone.
- kind: extractor
  name: worth_seeing
  import: cuefuse_plugins.video.shots.worth_seeing:WorthSeeing
  provides:
  - worth_seeing
  - unseen_cuts
  - unseen_highlights
  summary: The groups of pictures in which cuts are looked for frame by frame. In the others they are only estimated.
- kind: learner
  name: breaks
  import: cuefuse_plugins.together.breaks:Breaks
  summary: 'Where the commercials are: `commercial_odds` joins signs and words, and its best runs are `commercial`.'
- kind: learner
  name: cue_terms
  import: cuefuse_plugins.text.cue_terms:CueTerms
  summary: Scores each sentence by terms that open a segment, close one, or follow an opening.
- kind: learner
  name: cue_vectors
  import: cuefuse_plugins.text.cue_vectors:CueVectors
  summary: Scores each sentence by how like its vector is to those that open a segment, close one, or follow an opening.
- kind: learner
  name: familiar
  import: cuefuse_plugins.audio.repeats:Familiar
  summary: 'Sound known from the training recordings: what recurred across them, and what was labelled a commercial.'
- kind: learner
  name: fusion
  import: cuefuse_plugins.together.fused:Fused
  summary: 'The log-odds of a fusion of its own, as a series: of each label over spans, or of a boundary at times.'
- kind: learner
  name: jingle
  import: cuefuse_plugins.audio.jingle:Jingle
  summary: Finds every playing of the sounds that were labelled in training. The value is the likeness, from 0 to 1.
- kind: learner
  name: label_terms
  import: cuefuse_plugins.text.cue_terms:LabelTerms
  summary: Scores each sentence by the terms of each label but the usual one. With one label only, it gives nothing.
- kind: learner
  name: recurring_cues
  import: cuefuse_plugins.text.recurring_cues:RecurringCues
  summary: Scores each sentence by whether its terms, and its speaker, go with likely boundaries elsewhere in the recording.
- kind: learner
  name: subject
  import: cuefuse_plugins.text.subject:Subject
  summary: The principal components of a recording's mean sentence vector, the same at every sentence.
- kind: binarizer
  name: change
  import: cuefuse_plugins.binarizers.change:Change
  summary: Cuts the change from a measurement before the candidate to the same one after it.
- kind: binarizer
  name: conjunctions
  import: cuefuse_plugins.binarizers.conjunctions:Conjunctions
  summary: Adds the conjunctions of predicates, or of their negations, that tell more about the class than their parts.
- kind: binarizer
  name: entropy
  import: cuefuse_plugins.binarizers.cuts:Entropy
  summary: Cuts each measurement where that best separates the classes.
- kind: binarizer
  name: quantiles
  import: cuefuse_plugins.binarizers.cuts:Quantiles
  summary: Cuts each measurement into equally full bins.
- kind: binarizer
  name: threshold
  import: cuefuse_plugins.binarizers.cuts:Threshold
  summary: True where a measurement is over a fixed value.
- kind: transform
  name: pca
  import: cuefuse_plugins.transforms.linear:PrincipalComponents
  summary: Keeps the directions in which the rows vary most.
- kind: transform
  name: polynomial
  import: cuefuse_plugins.transforms.polynomial:Polynomial
  summary: Adds products of the columns, which turns a linear classifier into a generalised linear discriminant.
- kind: transform
  name: scale
  import: cuefuse_plugins.transforms.linear:Scale
  summary: Shifts and scales each column on its own.
- kind: transform
  name: whiten
  import: cuefuse_plugins.transforms.linear:Whiten
  summary: Gives the columns unit variance and no correlation, so that Euclidean distance is Mahalanobis distance.
- kind: classifier
  name: adaboost
  import: cuefuse_plugins.classifiers.trees:AdaBoost
  summary: AdaBoost (SAMME) over stumps or small trees.
- kind: classifier
  name: boosting
  import: cuefuse_plugins.classifiers.boosting:Boosting
  summary: 'Histogram gradient boosting: fast on many rows, and reads missing values as they are.'
- kind: classifier
  name: evidence
  import: cuefuse_plugins.classifiers.evidence:WeightedEvidence
  summary: A prior, plus each column's weight times its distance from its resting value. An unknown column adds nothing.
- kind: classifier
  name: gaussian
  import: cuefuse_plugins.classifiers.gaussian:Gaussian
  summary: One Gaussian for each class, by maximum likelihood or maximum a posteriori.
- kind: classifier
  name: gmm
  import: cuefuse_plugins.classifiers.gaussian:GaussianMixture
  summary: A mixture of Gaussians for each class, by expectation-maximisation.
- kind: classifier
  name: knn
  import: cuefuse_plugins.classifiers.neighbours:NearestNeighbours
  summary: A vote among the nearest training rows, by any distance plugin. The model holds those rows.
- kind: classifier
  name: lda
  import: cuefuse_plugins.classifiers.linear:LinearDiscriminant
  summary: 'Linear discriminant: Gaussian classes that share one covariance.'
- kind: classifier
  name: least_squares
  import: cuefuse_plugins.classifiers.least_squares:LeastSquares
  summary: 'A least-squares SVM: the classifier for embeddings and few examples. Every class counts the same.'
- kind: classifier
  name: logistic
  import: cuefuse_plugins.classifiers.linear:Logistic
  summary: Logistic regression with an L2 penalty.
- kind: classifier
  name: maxent
  import: cuefuse_plugins.classifiers.maxent:MaximumEntropy
  summary: Maximum entropy over predicates, with greedy selection.
- kind: classifier
  name: network
  import: cuefuse_plugins.classifiers.network.classifier:Network
  summary: A small network of dilated convolutions, for rows in order of time. By default it sees some sixty at once.
- kind: classifier
  name: qda
  import: cuefuse_plugins.classifiers.gaussian:QuadraticDiscriminant
  summary: 'Quadratic discriminant: each class has its own covariance, drawn toward the columns'' overall variances.'
- kind: classifier
  name: svm
  import: cuefuse_plugins.classifiers.svm:Svm
  default: true
  summary: A soft-margin support vector machine, with the decision values of scikit-learn's SVC.
- kind: classifier
  name: tree
  import: cuefuse_plugins.classifiers.trees:Tree
  summary: One decision tree.
- kind: combiner
  name: max
  import: cuefuse_plugins.combiners.rules:Maximum
  summary: Each class gets the highest probability that any branch gives it.
- kind: combiner
  name: mean
  import: cuefuse_plugins.combiners.rules:Mean
  summary: The mean of the branches' probabilities.
- kind: combiner
  name: min
  import: cuefuse_plugins.combiners.rules:Minimum
  summary: Each class gets the lowest probability that any branch gives it.
- kind: combiner
  name: product
  import: cuefuse_plugins.combiners.rules:Product
  summary: Multiplies the branches' evidence, as if they were independent. The prior counts once.
- kind: combiner
  name: reciprocal_rank
  import: cuefuse_plugins.combiners.reciprocal_rank:ReciprocalRank
  summary: The mean of 1 / (k + rank), where a row is ranked in each branch among the rows it was fitted on.
- kind: combiner
  name: stacking
  import: cuefuse_plugins.combiners.stacking:Stacking
  default: true
  summary: Learns from held-out scores how far to trust each branch, for each set of branches that a row may have.
- kind: combiner
  name: vote
  import: cuefuse_plugins.combiners.rules:Vote
  summary: Each branch votes for its likeliest class. The mean probability breaks ties.
- kind: combiner
  name: weighted
  import: cuefuse_plugins.combiners.weighted:WeightedMean
  summary: A weighted mean of the probabilities of the branches that a row has, with learned or stated weights.
- kind: decoder
  name: durations
  import: cuefuse_plugins.decoders.durations:Durations
  default: true
  summary: The best whole segmentation, given boundary scores, label scores and each label's learned lengths.
- kind: decoder
  name: equal_spacing
  import: cuefuse_plugins.decoders.peaks:EqualSpacing
  summary: Segments of one length, whatever the recording holds. Training sets it to the labels' mean length.
- kind: decoder
  name: events
  import: cuefuse_plugins.decoders.events:Events
  default: true
  summary: Detects the spans of each label, which may overlap or leave gaps.
- kind: decoder
  name: from_track
  import: cuefuse_plugins.together.track_decoder:FromTrack
  summary: Reports the spans of a track as they are. Their values, from 0 to 1, become the confidences.
- kind: decoder
  name: peaks
  import: cuefuse_plugins.decoders.peaks:Peaks
  summary: 'Boundaries at the highest peaks of the scores, or of a track: so many an hour, and some way apart.'
- kind: distance
  name: cosine
  import: cuefuse_plugins.distances.vectors:Cosine
  summary: One less the cosine of the angle, from 0 to 2. A zero vector is at 1 from everything.
- kind: distance
  name: emd
  import: cuefuse_plugins.distances.histograms:EarthMovers
  summary: 'Earth mover''s distance: the least mass times bins moved that turns one histogram into the other.'
- kind: distance
  name: kl
  import: cuefuse_plugins.distances.histograms:KullbackLeibler
  summary: The Kullback-Leibler divergence of the query from the item, in nats.
- kind: distance
  name: l1
  import: cuefuse_plugins.distances.vectors:Manhattan
  summary: The sum of the absolute differences.
- kind: distance
  name: l2
  import: cuefuse_plugins.distances.vectors:Euclidean
  summary: The length of the straight line.
- kind: distance
  name: mahalanobis
  import: cuefuse_plugins.distances.vectors:Mahalanobis
  summary: Euclidean distance after whitening.
- kind: distance
  name: sets
  import: cuefuse_plugins.distances.sets:SetMatching
  summary: Matches two sets of vectors. A row holds a set's vectors end to end, padded with NaN.
- kind: titler
  name: headline
  import: cuefuse_plugins.titlers.headline:Headline
  summary: The on-screen headline that is shown longest during a segment.
- kind: titler
  name: llm
  import: cuefuse_plugins.titlers.llm:LlmTitles
  summary: What the language model of --llm wrote for the chapter that a segment mostly is. No title is given twice.
- kind: titler
  name: phrases
  import: cuefuse_plugins.titlers.phrases:Phrases
  default: true
  summary: The one or two phrases that set a segment apart, or the question about them that opens it.
- kind: titler
  name: plain
  import: cuefuse_plugins.titlers.plain:Plain
  default: true
  summary: The segment's label and its number, as in "Story 3". A commercial is "Commercial".
- kind: titler
  name: written
  import: cuefuse_plugins.titlers.written:Written
  summary: A title written by a small local model in English, and made of key phrases in other languages.
- kind: reader
  name: ass
  import: cuefuse_plugins.formats.other_subtitles:AssReader
  suffixes: .ass .ssa
  summary: SubStation Alpha subtitles, with their speakers. Comments and drawings are left out.
- kind: reader
  name: audacity
  import: cuefuse_plugins.formats.audacity:AudacityReader
  suffixes: .txt .audacity
  summary: Audacity labels. A track of points alone gives the starts of segments.
- kind: reader
  name: cmx3600
  import: cuefuse_plugins.formats.cmx3600:CmxReader
  suffixes: .edl
  summary: The markers of a CMX 3600 list or, where it has none, its clips.
- kind: reader
  name: comskip
  import: cuefuse_plugins.formats.edl:ComskipReader
  suffixes: .txt
  summary: Comskip's list of commercials by frame number.
- kind: reader
  name: csv
  import: cuefuse_plugins.formats.spreadsheet:CsvReader
  suffixes: .csv .tsv
  summary: Labels from a spreadsheet or an editor's list of markers, or a transcript with a column of text.
- kind: reader
  name: cue
  import: cuefuse_plugins.formats.chapter_lists:CueSheetReader
  suffixes: .cue
  summary: The tracks of a CUE sheet for one sound file.
- kind: reader
  name: docx
  import: cuefuse_plugins.formats.documents:WordReader
  suffixes: .docx
  summary: A Word document that holds a timed transcript, as Teams, Otter and Rev save them, or show notes.
- kind: reader
  name: edl
  import: cuefuse_plugins.formats.edl:EdlReader
  suffixes: .edl
  summary: 'A Kodi or Comskip EDL: breaks and cuts are commercials, and scene markers divide the stories between them.'
- kind: reader
  name: elan
  import: cuefuse_plugins.formats.elan:ElanReader
  suffixes: .eaf
  summary: The independent tiers of an ELAN file. Tiers that subdivide or gloss another are left out.
- kind: reader
  name: ffmetadata
  import: cuefuse_plugins.formats.ffmetadata:FfmetadataReader
  suffixes: .ffmetadata .ffmeta .txt .ini
  summary: The chapters of an FFmpeg metadata file.
- kind: reader
  name: html
  import: cuefuse_plugins.formats.documents:PodcastHtmlReader
  suffixes: .html .htm
  summary: 'A Podcasting 2.0 transcript in HTML: a <cite>, a <time> and a <p> for each turn.'
- kind: reader
  name: json
  import: cuefuse_plugins.formats.json_documents:JsonReader
  suffixes: .json .json3
  summary: Our own JSON, other tools' chapters, and the transcripts of Whisper and of speech services, with word times.
- kind: reader
  name: log
  import: cuefuse_plugins.formats.stamped_text:WhisperLogReader
  suffixes: .log .txt
  summary: What Whisper, whisper.cpp and faster-whisper print as they work. Their other lines are passed over.
- kind: reader
  name: lrc
  import: cuefuse_plugins.formats.other_subtitles:LrcReader
  suffixes: .lrc
  summary: LRC lyrics, with their offset and word times.
- kind: reader
  name: matroska
  import: cuefuse_plugins.formats.chapter_lists:MatroskaReader
  suffixes: .xml
  summary: 'The XML chapters of MKVToolNix: those of the default edition that are shown, without their sub-chapters.'
- kind: reader
  name: ogm
  import: cuefuse_plugins.formats.chapter_lists:OgmReader
  suffixes: .txt
  summary: Chapters as CHAPTER01=00:00:00.000 and CHAPTER01NAME=Title, as MKVToolNix and Vorbis comments have them.
- kind: reader
  name: otio
  import: cuefuse_plugins.formats.otio:OtioReader
  extra: otio
  suffixes: .otio
  summary: The clips of an OpenTimelineIO timeline or, where it is all one clip, its markers.
- kind: reader
  name: podlove
  import: cuefuse_plugins.formats.chapter_lists:PodloveReader
  suffixes: .psc .xml
  summary: Podlove Simple Chapters, alone or in the one episode of a feed that has them.
- kind: reader
  name: rttm
  import: cuefuse_plugins.formats.rttm:RttmReader
  suffixes: .rttm
  summary: The SPEAKER lines of an RTTM file, each labelled with its speaker.
- kind: reader
  name: sbv
  import: cuefuse_plugins.formats.other_subtitles:SbvReader
  suffixes: .sbv
  summary: The SBV subtitles of YouTube and Google Meet.
- kind: reader
  name: scc
  import: cuefuse_plugins.formats.scc:SccReader
  suffixes: .scc
  summary: 'Scenarist closed captions (CC1): pop-on, roll-up and paint-on, each word once.'
- kind: reader
  name: srt
  import: cuefuse_plugins.formats.subtitles:SrtReader
  suffixes: .srt
  summary: SubRip subtitles, as a transcript or as chapters.
- kind: reader
  name: srv3
  import: cuefuse_plugins.formats.timed_text:YouTubeXmlReader
  suffixes: .srv1 .srv2 .srv3 .ytt .xml
  summary: YouTube's captions as srv1, srv2 or srv3, with word times.
- kind: reader
  name: stamped
  import: cuefuse_plugins.formats.stamped_text:StampedTextReader
  suffixes: .txt .md
  summary: A transcript with a time at each turn or paragraph, before or after the speaker's name.
- kind: reader
  name: stl
  import: cuefuse_plugins.formats.timed_text:StlReader
  suffixes: .stl
  summary: EBU-STL subtitles, counted from the start of the programme. Comments are left out.
- kind: reader
  name: tabs
  import: cuefuse_plugins.formats.spreadsheet:TabbedTextReader
  suffixes: .txt
  summary: The same, saved as text with tabs, as Audition, Premiere and Excel do.
- kind: reader
  name: textgrid
  import: cuefuse_plugins.formats.textgrid:TextGridReader
  suffixes: .textgrid
  summary: A Praat TextGrid, long or short, with interval and point tiers.
- kind: reader
  name: ttml
  import: cuefuse_plugins.formats.timed_text:TtmlReader
  suffixes: .ttml .ttml2 .dfxp .itt .xml
  summary: TTML in all its profiles (DFXP, IMSC, EBU-TT, SMPTE-TT, iTT), with speakers and word times.
- kind: reader
  name: vtt
  import: cuefuse_plugins.formats.subtitles:VttReader
  suffixes: .vtt .webvtt
  summary: 'WebVTT: a transcript with its speakers and word times, or chapters.'
- kind: reader
  name: xlsx
  import: cuefuse_plugins.formats.spreadsheet:ExcelReader
  suffixes: .xlsx .xlsm
  summary: The same, from the first sheet of an Excel workbook that has a column of starts.
- kind: reader
  name: youtube
  import: cuefuse_plugins.formats.show_notes:ShowNotesReader
  suffixes: .txt .md .description .youtube
  summary: A YouTube description or pasted show notes. Lines without a time beside a title are passed over.
- kind: writer
  name: audacity
  import: cuefuse_plugins.formats.audacity:AudacityWriter
  summary: Labels for Audacity's File > Import > Labels.
- kind: writer
  name: csv
  import: cuefuse_plugins.formats.csv_writer:CsvWriter
  summary: start,end,label,title,confidence in seconds, and checked for corrections; for a track, start,end,label.
- kind: writer
  name: edl
  import: cuefuse_plugins.formats.edl:EdlWriter
  summary: 'A Kodi EDL: each commercial as a break to skip, and a scene marker between stories.'
- kind: writer
  name: elan
  import: cuefuse_plugins.formats.elan:ElanWriter
  summary: An ELAN file, linked to the media, with a tier of titles and their labels beneath.
- kind: writer
  name: ffmetadata
  import: cuefuse_plugins.formats.ffmetadata:FfmetadataWriter
  summary: Chapters for `ffmpeg -i IN -i FILE -map_chapters 1`.
- kind: writer
  name: iiif
  import: cuefuse_plugins.formats.iiif:IiifWriter
  summary: 'A IIIF Presentation 3 manifest: one canvas, with a range for each story.'
- kind: writer
  name: json
  import: cuefuse_plugins.formats.json_writers:JsonWriter
  summary: Each story's whole record, with the model and settings that made them; or a track's rows.
- kind: writer
  name: md
  import: cuefuse_plugins.formats.markdown:MarkdownWriter
  summary: 'Show notes: each chapter with its time and its summary.'
- kind: writer
  name: mmif
  import: cuefuse_plugins.formats.mmif:MmifWriter
  summary: 'MMIF: a time frame for each story, aligned with its transcript, and a time point for its key frame.'
- kind: writer
  name: otio
  import: cuefuse_plugins.formats.otio:OtioWriter
  extra: otio
  summary: A timeline with a clip of picture and sound for each segment, on whole frames and at the source's timecode.
- kind: writer
  name: pbcore
  import: cuefuse_plugins.formats.pbcore:PBCoreWriter
  summary: A PBCore 2.1 description document, with a part for each story.
- kind: writer
  name: podcast
  import: cuefuse_plugins.formats.json_writers:PodcastWriter
  summary: Podcasting 2.0 JSON chapters.
- kind: writer
  name: rttm
  import: cuefuse_plugins.formats.rttm:RttmWriter
  summary: RTTM, with each label as the speaker. It holds no titles.
- kind: writer
  name: srt
  import: cuefuse_plugins.formats.subtitles:SrtWriter
  summary: SubRip subtitles of a transcript, or a cue for each segment.
- kind: writer
  name: textgrid
  import: cuefuse_plugins.formats.textgrid:TextGridWriter
  summary: A Praat TextGrid with a tier of titles and a tier of labels.
- kind: writer
  name: vtt
  import: cuefuse_plugins.formats.subtitles:VttWriter
  summary: WebVTT chapters, or a transcript with its speakers and word times.
- kind: writer
  name: youtube
  import: cuefuse_plugins.formats.youtube:YouTubeWriter
  summary: 'Chapters for a YouTube description: from 0:00, in whole seconds, each ten seconds or more.'
