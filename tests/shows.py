"""Small labelled transcripts with a pattern that can be learned: stories open on a cue phrase, after a pause."""

import random

TOPICS = {
    "Harbour": "harbour ferry cargo dock tide crane sailors pier",
    "Election": "election ballot voters council mayor turnout campaign polls",
    "Storm": "storm rain flood wind forecast river thunder warning",
    "Football": "football goal striker league keeper match penalty coach",
    "Hospital": "hospital nurses ward patients surgery doctors clinic vaccine",
    "Harvest": "harvest wheat farmers tractor barley orchard drought fields",
}
OPENINGS = ("In other news, the", "Turning now to the", "Meanwhile, the")


def stamp(seconds):
    return f"{int(seconds // 3600):02}:{int(seconds // 60 % 60):02}:{seconds % 60:06.3f}"


def write_show(folder, name, *, seed, stories=5, shift=0.0):
    """Writes NAME.vtt and NAME.chapters.csv. Returns the transcript's path."""
    rng = random.Random(seed)
    time, cues, rows = shift + 0.5, [], []
    for title in rng.sample(sorted(TOPICS), stories):
        rows.append((time if rows else 0.0, title))
        for sentence in range(rng.randint(9, 14)):
            words = " ".join(rng.choices(TOPICS[title].split(), k=7))
            end = time + rng.choice((3.0, 3.5, 4.0))
            cues.append(f"{stamp(time)} --> {stamp(end)}\n{'The' if sentence else rng.choice(OPENINGS)} {words}.\n")
            time = end + rng.choice((0.125, 0.25, 0.5))
        time += 2.0
    ends = [start for start, _ in rows[1:]] + [end]
    folder.mkdir(parents=True, exist_ok=True)
    labels = "".join(f"{start},{stop},story,{title}\n" for (start, title), stop in zip(rows, ends, strict=True))
    (folder / f"{name}.chapters.csv").write_text("start,end,label,title\n" + labels)
    (folder / f"{name}.vtt").write_text("WEBVTT\n\n" + "\n".join(cues))
    return folder / f"{name}.vtt"


def write_shows(folder, count=4):
    for seed in range(count):
        write_show(folder, f"show{seed}", seed=seed)
    return folder
