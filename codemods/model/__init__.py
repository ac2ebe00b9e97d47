"""What a project's code means. It is worked out lazily, and names no rule."""

from codemods.model.callees import Absence, Callees
from codemods.model.calls import Call
from codemods.model.file_roles import Roles
from codemods.model.flow import Step, Trail
from codemods.model.model import Model
from codemods.model.options import Option
from codemods.model.order import Order, Region, Side
from codemods.model.patterns import Pattern
from codemods.model.policies import Policy, PolicySetting
from codemods.model.reaching import Writes
from codemods.model.runs import Run
from codemods.model.targets import Found, PropertyWrite, Target
from codemods.model.unseen import Unseen
from codemods.model.use import Use
from codemods.model.values import Value

__all__ = [
    "Absence",
    "Call",
    "Callees",
    "Found",
    "Model",
    "Option",
    "Order",
    "Pattern",
    "Policy",
    "PolicySetting",
    "PropertyWrite",
    "Region",
    "Roles",
    "Run",
    "Side",
    "Step",
    "Target",
    "Trail",
    "Unseen",
    "Use",
    "Value",
    "Writes",
]
