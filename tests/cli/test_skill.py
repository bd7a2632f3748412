import re

import yaml


def test_the_skill_has_the_format_and_names_only_real_commands_and_flags(cli):
    text = cli("skill").out
    head = yaml.safe_load(text.split("---")[1])
    assert head.keys() == {"name", "description"} and head["name"] == "specbound" and len(head["description"]) <= 1024
    assert len(text.split()) < 600
    commands = re.findall(r"specbound ([a-z]+) ([^`#\n]*)", text)
    assert {"run", "plan", "update", "write", "trace", "mcp"} == {name for name, _ in commands}
    for name, arguments in [*commands, ("run", " ".join(re.findall(r"`(--[a-z]+)", text)))]:
        assert set(re.findall(r"--[a-z-]+", arguments)) <= set(re.findall(r"--[a-z-]+", cli(name, "--help").out))


def test_installing_keeps_an_edited_skill(cli, tmp_path):
    path = tmp_path / ".claude/skills/specbound/SKILL.md"
    assert cli("skill", "--to", ".claude/skills").status == cli("skill", "--to", path.parent).status == 0
    assert [one.name for one in path.parent.iterdir()] == ["SKILL.md"]
    path.write_text("My own rules.")
    assert "SKILL.md.1.bak" in cli("skill", "--to", ".claude/skills").out
    assert (path.read_text(), path.with_name("SKILL.md.1.bak").read_text()) == (cli("skill").out, "My own rules.")


def test_a_file_in_place_of_the_folder_is_explained(cli, tmp_path):
    (tmp_path / "skills").write_text("")
    done = cli("skill", "--to", "skills")
    assert done.status == 2 and "cannot be written" in done.err
