"""Our own adapter: carries one run or loop from where it stands to its end."""

import asyncio
from collections.abc import Callable

from litloop.agent.client import Client, ModelError
from litloop.agent.conversation import Conversation, StuckError
from litloop.agent.miners import Miners
from litloop.workflows.budget import BudgetSpentError, budget_reached
from litloop.workflows.events import Caller
from litloop.workflows.workflow import Workflow


async def drive(
    workflow: Workflow,
    client: Client,
    *,
    message: str | None = None,
    on_text: Callable[[str], None] | None = None,
) -> str:
    """Returns the agent's last words. Raises `ModelError` when the provider fails; all work is kept."""
    caller = Caller(workflow.id)
    with workflow.project.driving(workflow.id), workflow.meter.timing():
        conversation = Conversation(workflow, client, caller, f"{workflow.id}/agent", on_text)
        if message or not conversation.begun:
            conversation.tell(message or workflow.task())
        workflow.take_over()
        workflow.delegate = miners = Miners(workflow, client)
        miners.take_up_unfinished()
        try:
            async with asyncio.timeout(workflow.meter.seconds_left):
                return await conversation.run()
        except TimeoutError:
            reason = budget_reached(f"{workflow.meter.account.budget.minutes:g} minutes")
        except (BudgetSpentError, StuckError) as error:
            reason = str(error)
        except ModelError as error:
            workflow.log("model_failed", cause=str(error))
            raise
        finally:
            await miners.stop()
        await workflow.cut_short(reason)
        return ""
