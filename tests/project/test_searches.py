"""The searches for words in all listfiles."""

import random

from codemods import Project, offsets_of
from codemods.project.words import WORD, WordIndex, offsets_by_word

PIECES = [*"tool Tool Dev name x _ - -D \\ \\n ${ } .".split(), " ", "\n"]


def project_of(folder, **texts):
    for name, text in texts.items():
        (folder / f"{name}.cmake").write_text(text, encoding="utf-8")
    return Project([folder])


def stems(files):
    return [file.path.stem for file in files]


def test_a_search_finds_the_same_files_however_many_came_before_it(tmp_path):
    texts = {"whole": "my_add(WITH_X)\n", "longer": "my_add_all(WITH_X_TOO)\n"}
    for earlier in (0, 200):
        project = project_of(tmp_path, **texts)
        for number in range(earlier):
            project.files_with(f"other{number}")
            project.files_naming(f"other{number}")
        assert stems(project.files_with("WITH_X")) == ["whole"]
        assert stems(project.files_naming("my_add")) == ["whole"]
        assert stems(project.files_with_part("WITH_X")) == ["longer", "whole"]


def test_a_name_in_a_reference_is_held_but_not_spelled(tmp_path):
    project = project_of(tmp_path, reads="message(${X} $ENV{X})\n", sets="set(X 1)\n")
    assert stems(project.files_with("X")) == ["reads", "sets"]
    assert stems(project.files_spelling("X")) == ["sets"]


def test_a_file_name_is_found_behind_a_backslash(tmp_path):
    project = project_of(tmp_path, runs='execute_process(COMMAND cmake -P "cmake\\\\tool.cmake")\n')
    assert [site.name for site in project.sites_naming("tool.cmake")] == ["execute_process"]


def test_the_search_for_a_part_that_starts_with_a_space_ends(tmp_path):
    project = project_of(tmp_path, any="set(abc 1)\nset(abd 1)\n")
    assert project.words_around(" ab") == []
    assert project.words_around("ab") == ["abc", "abd"]


def test_the_index_misses_nothing_that_a_scan_finds():
    chance = random.Random(0)
    texts = {n: "".join(chance.choices(PIECES, k=12)) for n in range(300)}
    index, hits = WordIndex(texts), 0
    for _ in range(300):
        word = "".join(chance.choices(PIECES, k=chance.randint(1, 3)))
        whole = {n for n, text in texts.items() if offsets_of(word, text)}
        in_any_case = {n for n, text in texts.items() if offsets_of(word.lower(), text.lower())}
        as_part = {n for n, text in texts.items() if word in text}
        assert whole <= set(index.having(word)), word
        assert in_any_case <= set(index.having_in_any_case(word.lower())), word
        assert as_part <= set(index.having_part(word)), word
        for text in map(texts.get, whole) if WORD.fullmatch(word) else ():
            assert offsets_by_word(text)[word] == offsets_of(word, text)
        hits += len(whole)
    assert hits > 1000
