"""Writes an archive of small folders of every kind, with the answers that the running release gives from them.

Run it once for each format version, with that release installed: python record.py format-N.tar.xz
"""

import json
import random
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

THEMES = [
    "bank rates loans international markets U.S. dollars 2024 l'économie",
    "cats kittens running purring whiskers New~York pets https://pets.example/cats",
    "rockets orbits launches planets <b>stars</b> x develop-ment كِتَاب",
]
QUESTIONS = ["The U.S. banks and l'économie", "<b>stars</b> at https://pets.example/cats in New York", "كِتَاب x 2024"]
MODELS = {
    "glove": "train-glove text.counts --dim 6",
    "lsa": "train-lsa text.counts --dim 6",
    "stemmed": "train-lsa text.txt --dim 6 --stem english --phrases --weighting tfidf",
    "ppmi": "train-lsa text.counts --dim 6 --matrix cooccurrence",
    "plsa": "train-plsa text.counts --topics 3",
    "lda": "train-lda text.counts --topics 3",
    "unindexed": "train-lda text.txt --topics 3 --no-index --split-every 8",
    "vectors": "import vectors.txt --format word2vec",
}


def record(folder):
    def run(command):
        words = command.split() if isinstance(command, str) else command
        return subprocess.run([sys.executable, "-m", "embedtool", *words], cwd=folder, stdout=-1, check=True).stdout

    chance = random.Random(0)
    texts = [" ".join(chance.choices([*THEMES[row % 3].split(), "the", "of"], k=14)) for row in range(60)]
    (folder / "text.txt").write_text("\n".join([*texts, "", "bank code zq9hunter2x\n"]).replace("~", " "), "utf-8")
    (folder / "questions.txt").write_text("\n".join(QUESTIONS) + "\n", "utf-8")
    run("count text.txt")
    answers = {}
    for name, command in MODELS.items():
        run(f"{command} -o {name}")
        run(f"infer {name} questions.txt -o {name}.inferred")
        answers[name] = {"similar": json.loads(run(f"similar {name} bank --top 4 --json"))}
        if name == "glove":
            run("export glove --format word2vec -o vectors.txt")
        elif name != "vectors":
            answers[name]["topics"] = json.loads(run(f"topics {name} --top 4 --json"))
    run("export glove --format projector -o projector")
    (folder / "answers.json").write_text(json.dumps(answers), "utf-8")


def anonymous(entry):
    return entry.replace(mtime=0, uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as place, tarfile.open(sys.argv[1], "w:xz") as archive:
        record(Path(place))
        archive.add(place, "released", filter=anonymous)
