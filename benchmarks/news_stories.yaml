# Model-written, for the stories of the cable-news set: a query as a monitor might type it, and a pattern for what
# the story says. A segment tells the story whose pattern it matches most, if it matches the others little.
train:
  Tel Aviv bar shooting: tel aviv|israel
  Cosby defamation lawsuit: cosby
  Baltimore police trial: freddie gray|gray's|baltimore
  Carson campaign resignations: carson
  missing Indonesian jet: air ?asia|8501|java sea
  Shanghai stampede: stampede|shanghai
  Rose Bowl windstorm: canopies|dust devil
  affluenza teen mother arrested: affluenza|couch
  Dubai skyscraper blaze: dubai
  Missouri flooding: flood|levee
  Steve Jobs documentary: steve jobs
  Rochester terror plot: rochester|lutchman
  Munich terror alert: munich
  college football playoff: clemson|alabama
  Jeb Bush presidential run: jeb
  Natalie Cole obituary: natalie cole
  Istanbul nightclub massacre: istanbul|nightclub
  Queen's illness: queen
  firearms legislation: gun control|gun violence|executive action
  Kremlin sanctions: putin|sanctions
dev:
  AirAsia wreckage search: air ?asia|8501|java sea
  Turkey nightclub gunman: istanbul|nightclub|turkey|turkish
  Russian election hacking: hack|malware|russia
  Pyongyang missile test: north korea|kim jong
  Affordable Care Act repeal: obamacare|health care law
  Kerry speech on Israeli settlements: kerry|settlements
  North Carolina governor sworn in: north carolina
  Dubai hotel fire: dubai
  Munich bomb threat: munich
  Rochester machete plot: rochester|lutchman|machete
  Midwest floods: flood|levee|cresting
  Obama gun control plan: gun control|gun violence|executive action|background check
  college football playoff: clemson|alabama
  Carson campaign resignations: carson's campaign|campaign shake
  prisoners freed by mistake: released by mistake|inmates released
  MASH actor dies: wayne rogers|trapper john
  balloon accident in Belgium: hot air balloon
  pilot turns plane back for funeral: delta|funeral
  soldier's marriage proposal: propos(es|al|ed)|marry me
  lottery jackpot: powerball
  kosher cannabis: kosher
  Alaska plane crash: anchorage
  stock market in 2015: stock market|the dow
  fantasy sports lawsuit: draft ?kings|fan ?duel
  Cosby sexual assault charge: cosby
  affluenza teen mother jailed: affluenza|couch
  Tel Aviv bar shooting: tel aviv
  Taliban suicide attack: kabul|taliban
  antibiotic resistance: superbug|antibiotic
  Clinton fundraising: fundraising|raking in
  Mariah Carey lip sync: mariah
  sexist air conditioning: air condition
  Rand Paul at the debate: rand paul
  Times Square cleanup: confetti|clean(ed|ing) (everything )?up
