# Model-written queries on subjects that the sets are unlikely to hold. Each list has rare words, then common words,
# then subjects near to the sets' own, then long queries.
# `train` chose the thresholds, and `dev` is reported.
train:
  en: [
    coral bleaching, volcanic eruption in Iceland, sourdough starter, medieval castles, beekeeping, Mongolian throat singing,
    tuberculosis outbreak, the fall of the Ottoman empire, lithium mining in Bolivia, knitting patterns, sumo wrestling,
    olive oil fraud, glacier retreat, Byzantine mosaics, wolves reintroduced to Yellowstone, cholera in Haiti, origami,
    rhino poaching, asbestos removal, Venezuelan hyperinflation, opera singers, lighthouse keepers, quantum entanglement,
    how to prune apple trees, the Panama canal expansion, dental implants, locust swarms, Antarctic penguins,
    school lunch prices, water shortage on farms, train drivers strike, horse racing results, post office closures,
    library late fees, rising sea levels, child labor in factories, bridge toll increase, fishing rights dispute,
    wedding dress shopping, garden pests, prison food, the price of milk, mountain rescue dogs, forest fire smoke,
    why do cats sleep so much, street parking permits, bank holiday traffic, power plant shutdown,
    Fortran compilers, mainframe batch scheduling, satellite ground stations, Wi-Fi router firmware bugs,
    protein folding models, chess engine evaluation, the Dutch election, teachers pension reform, steel tariffs,
    Brazilian football transfers, printer ink cartridges, air traffic control software,
    Why small dairy farms are closing across the north, What the new fishing quota means for coastal towns,
    How archaeologists date the pottery that they find, The long fight to save an old cinema from demolition,
    Getting started with competitive rowing as an adult, Best way to keep slugs off young lettuce plants,
    Lessons learned from running a bakery for ten years, Is it safe to drink the water in old buildings,
    Choosing between a heat pump and a gas boiler, Governor pardons the man wrongly jailed for arson,
    A day in the life of a tugboat captain, Debugging timing problems in FPGA designs,
    Career advice for young classical musicians, Thousands march against the new forestry law in Finland,
    Building a seismic early warning network with cheap sensors
  ]
  de: [
    Korallenbleiche, Vulkanausbruch auf Island, Sauerteig ansetzen, Burgen im Mittelalter, Imkerei, Wölfe in Brandenburg,
    Gletscherschmelze, Strickmuster, Olivenöl Betrug, Zahnimplantate, Preise für Schulessen, Streik der Lokführer,
    Wassermangel in der Landwirtschaft, Wie schneidet man Apfelbäume, Hochzeitskleid kaufen, Pferderennen,
    Rentenreform für Lehrer, Wahl in den Niederlanden, Bodenstationen für Satelliten, Druckerpatronen
  ]
dev:
  en: [
    zebra mussels, avalanche in the Alps, kombucha brewing, Viking longships, falconry, Tibetan sand mandalas,
    leprosy colonies, the Spanish inquisition, cobalt mines in Congo, pottery glazes, cricket test match,
    saffron harvest, permafrost thawing, Egyptian mummies, beavers building dams, famine in Yemen, calligraphy,
    ivory smuggling, lead paint poisoning, Zimbabwe land reform, ballet dancers, submarine accidents, black hole mergers,
    how to tune a piano, the Suez canal blockage, hearing aids, bark beetles, Galapagos tortoises,
    bus fare increase, flooding in coal mines, nurses walk out, sheep farming subsidies, museum ticket prices,
    swimming pool safety, falling birth rates, night shift workers health, ferry timetable changes, border fence for deer,
    baby name trends, kitchen fire risks, church roof repairs, the cost of bread, desert solar farms, river pollution fines,
    why do birds fly south, noise complaints from neighbors, summer camp closures, gas pipeline leak,
    COBOL payroll systems, punch card readers, undersea cable repair, smart meter privacy,
    weather balloon sensors, poker bots, the Portuguese election, postal workers pension, sugar tax,
    Italian cycling team, fax machine repairs, railway signalling software,
    Why village pubs are disappearing in England, What the drought means for almond growers,
    How restorers clean the paintings in a museum, The campaign to reopen a disused railway line,
    Getting started with rock climbing after fifty, Best way to store potatoes through the winter,
    Lessons learned from running a funeral home, Is it safe to eat mushrooms from the forest,
    Choosing between a wood stove and electric heating, Mayor resigns over the rubbish collection scandal,
    A day in the life of an oil rig diver, Debugging signal noise on printed circuit boards,
    Career advice for young veterinary surgeons, Thousands flee as the dam bursts in Laos,
    Building a tide prediction service for small harbours
  ]
  de: [
    Zebramuscheln, Lawine in den Alpen, Kombucha brauen, Schiffe der Wikinger, Falknerei, Biber bauen Dämme,
    Permafrost taut, Töpfern, Safranernte, Hörgeräte, Erhöhung der Buspreise, Streik der Pflegekräfte,
    Subventionen für Schafzucht, Wie stimmt man ein Klavier, Kirchendach reparieren, Ballett,
    Zuckersteuer, Wahl in Portugal, Reparatur von Seekabeln, Wetterballons
  ]
