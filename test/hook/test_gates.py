import json
import shutil
import sys

import pytest


def call(name, **arguments):
    return [{"type": "tool_call", "name": name, "arguments": arguments}]


EDIT = call("write_file", file_path="cart.js", content="exports.total = (a, b) => a + b\n")
TEST = call("bash", command="npm test")
DELEGATE = call("delegate", agent="builder", instruction="Mend the cart")
DONE = "Fixed. All tests pass."
BLOCK = 'Vantage: this "done" is unverified.'


def sent_back(requests):
    """The numbers of the requests that end with the gate's reason."""
    return [number for number, messages in enumerate(requests) if str(messages[-1]["content"]).startswith(BLOCK)]


def test_a_false_done_is_sent_back_until_it_is_proven(bench):
    requests = bench.run("Fix it", replies=[EDIT, DONE, TEST, DONE])
    assert (sent_back(requests), len(requests)) == ([2], 4)


def test_each_turn_is_sent_back_at_most_twice(bench):
    requests = bench.run("Fix it", "Fix it again", replies=[EDIT, DONE, DONE, DONE] * 2)
    assert sent_back(requests) == [2, 3, 6, 7]


def test_words_beside_a_call_are_not_judged(bench):
    words = [{"type": "text", "text": DONE}]
    assert sent_back(bench.run("Fix it", replies=[EDIT, TEST + words, DONE])) == []


def test_a_child_is_sent_back_and_its_parent_hears_the_verdict(bench):
    requests = bench.run("Fix it", replies=[DELEGATE, EDIT, DONE, "I did not test it.", "It is untested."])
    assert sent_back(requests) == [3]
    result = json.loads(requests[-1][-1]["content"])
    assert result["vantage"].startswith("Vantage: unverified. Nothing was run after its last edit to cart.js.")
    assert result["response"] == "I did not test it."


def test_a_child_is_given_the_guidance(bench):
    _, child, _ = bench.run("Look", replies=[DELEGATE, "I looked.", "It looked."])
    assert "## Validate before you call it complete" in child[1]["content"]


def test_nothing_is_said_of_a_child_with_proof(bench):
    assert "Vantage:" not in str(bench.run("Fix it", replies=[DELEGATE, EDIT, TEST, DONE, "It is back."]))


def test_prompts_come_back_in_trimmed_requests_only(bench):
    bench.trims = True
    first, second, third = bench.run("Never touch the_tax.js", "Keep it short", "Go on", replies=["Yes."] * 3)
    assert "Vantage:" not in str(first)
    assert [message["role"] for message in second] == ["system", "user", "user"]
    assert "\nNever touch the_tax.js\n" in second[1]["content"]
    assert "\nGo on\n" in third[1]["content"]


def test_verdicts_and_recall_can_be_left_out(bench):
    bench.install("--no-verdicts", "--no-recall")
    bench.trims = True
    assert "Vantage:" not in str(bench.run("Fix it", replies=[DELEGATE, EDIT, "Not tested.", "It is untested."]))


@pytest.mark.parametrize("script", ["exit 2", "echo nonsense", "echo '[1]'", """echo '{"decision": "block"}'""", None])
def test_a_command_that_fails_or_is_gone_lets_everything_through(bench, script):
    if script is None:
        shutil.rmtree(bench.home / "data")
    else:
        bench.replace_command(script)
    bench.trims = True
    assert "Vantage:" not in str(bench.run("Fix it", replies=[DELEGATE, EDIT, DONE, DONE]))
    assert bench.replies == []


def test_a_command_that_hangs_is_ended(bench, monkeypatch):
    sys.path.insert(0, str(bench.own))
    monkeypatch.setattr("amplifier_module_hooks_vantage.session.PATIENCE_SECONDS", 0.2)
    bench.replace_command("""sleep 30; echo '{"decision": "block", "reason": "Late"}'""")
    assert len(bench.run("Fix it", replies=[EDIT, DONE])) == 2


def test_a_broken_job_leaves_the_others_running(bench):
    (bench.own / "amplifier_module_hooks_vantage/verdicts.py").write_text("def (")
    assert sent_back(bench.run("Fix it", replies=[EDIT, DONE, TEST, DONE])) == [2]


def test_status_names_a_loop_until_it_can_be_steered(bench):
    bench.steers = False
    assert sent_back(bench.run("Fix it", replies=[EDIT, DONE])) == []
    (warning,) = json.loads(bench.vantage("gate", "status", "--json"))["warnings"]
    assert "loop-lab" in warning["text"]
    bench.steers = True
    bench.run("Hello", replies=["Hello."])
    assert json.loads(bench.vantage("gate", "status", "--json"))["warnings"] == []
