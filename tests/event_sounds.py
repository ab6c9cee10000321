"""Short recordings with labelled hisses and beeps, which never overlap."""

import numpy as np

from tests.synthetic import noise, tone, write_sound


def write_events(folder):
    folder.mkdir(exist_ok=True)
    for number in range(3):
        hiss, beep = noise(3, seed=number), tone(3, 900 + 100 * number)
        write_sound(folder / f"take{number}.wav", np.r_[tone(2 + number, 100, level=0.02), hiss, beep])
        rows = f"{2 + number},{5 + number},hiss\n{5 + number},{8 + number},beep\n"
        (folder / f"take{number}.chapters.csv").write_text("start,end,label\n" + rows)
    return folder
