"""Each task's parts, by the name that a study's config gives it."""

from rdi_tf.study.inputs import TaskParts
from rdi_tf.tasks.coref.settings import CorefSettings
from rdi_tf.tasks.coref.study import CorefStudy
from rdi_tf.tasks.coref.task import Coreference
from rdi_tf.tasks.toxicity.settings import Settings
from rdi_tf.tasks.toxicity.study import ToxicityStudy
from rdi_tf.tasks.toxicity.task import Toxicity

TASKS = {
    "toxicity": TaskParts(Settings, Toxicity, ToxicityStudy),
    "coreference": TaskParts(CorefSettings, Coreference, CorefStudy),
}
