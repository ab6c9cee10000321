import pytest

from cuefuse import Gives, Learner, Needs, Pipeline, PipelineError, Points


class Relay(Learner):
    name = "relay"
    reads: str = "words"
    track: str = "relayed"

    def provides(self):
        return [Gives(self.track, Points, "words")]

    def wants(self):
        return [Needs(self.reads)]

    def apply(self, state, tracks):
        return {}


def test_learners_run_after_those_that_they_read():
    learners = {"last": Relay(reads="b", track="c"), "first": Relay(track="a"), "second": Relay(reads="a", track="b")}
    assert list(Pipeline(learners=learners).spec.learners) == ["first", "second", "last"]


def test_learners_that_read_one_another_are_refused():
    with pytest.raises(PipelineError, match="one wants 'b'; two wants 'a'"):
        Pipeline(learners={"one": Relay(reads="b", track="a"), "two": Relay(reads="a", track="b")})
