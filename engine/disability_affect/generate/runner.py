"""The generation job. Each answer is saved as it arrives, so running the job again resumes it."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from disability_affect.answers import Answer, Outcome
from disability_affect.errors import StudyError
from disability_affect.generate.plan import Order, Plan, plan_run
from disability_affect.generate.providers.provider import Ask
from disability_affect.jobs import Cancelled, Job
from disability_affect.score.runner import run_default_scorers, score_on_arrival
from disability_affect.store.corpora import ensure_corpus
from disability_affect.store.runs import add_answer, end_run, start_run
from disability_affect.store.study import Study
from disability_affect.text import count_of, storable


@dataclass
class RunReport:
    outcomes: Counter[Outcome] = field(default_factory=Counter)

    def __str__(self) -> str:
        posts = self.outcomes["complete"] + self.outcomes["cut-off"]
        flagged = [
            f"{count:,} {outcome}" for outcome, count in self.outcomes.items() if outcome != "complete"
        ]
        return f"Stored {count_of(posts, 'post')}" + (f" ({', '.join(flagged)})." if flagged else ".")


def generate(study: Study, order: Order, job: Job) -> RunReport:
    plan = plan_run(study, order)
    report = RunReport()
    if order.score:
        run_default_scorers(study, job, [corpus.key for corpus in plan.corpora])
    if not plan.missing:
        return report
    with order.provider.connected(order.sampling, job) as ask:
        job.begin("Generating", plan.total, plan.stored)
        run_key = start_run(study, order.corpus_name, order.settings, len(plan.missing))
        try:
            _collect(study, plan, run_key, ask, job, report)
        except (Cancelled, KeyboardInterrupt):
            end_run(study, run_key, "cancelled")
            raise
        except Exception as error:
            with suppress(StudyError):  # a full disk should not hide the first failure
                end_run(study, run_key, "failed", str(error))
            raise
    end_run(study, run_key, "finished")
    return report


def _collect(study: Study, plan: Plan, run_key: int, ask: Ask, job: Job, report: RunReport) -> None:
    for index, raw in ask([request.prompt for _, request in plan.missing]):
        corpus, request = plan.missing[index]
        answer = _settled(raw)
        with study.transaction():
            post_key = add_answer(study, run_key, ensure_corpus(study, corpus), request, answer)
            if post_key is not None and plan.order.score:
                score_on_arrival(study, post_key, answer.text)
        report.outcomes[answer.outcome] += 1
        job.advance()


def _settled(answer: Answer) -> Answer:
    answer = replace(answer, text=storable(answer.text))
    if answer.is_post and not answer.text.strip():
        return replace(answer, outcome="empty", reason=answer.reason or "no text")
    return answer
