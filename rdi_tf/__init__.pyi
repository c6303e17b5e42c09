# The public API. This is the one list of it: `__init__.py` loads each name from here on first use.

from .counterfactuals.templates import Templates as Templates
from .counterfactuals.templates import load_templates as load_templates
from .data.comments import Comments as Comments
from .data.comments import read_comments as read_comments
from .errors import InputError as InputError
from .evaluation.evaluate import choose_threshold as choose_threshold
from .evaluation.evaluate import evaluate as evaluate
from .evaluation.evaluate import measure as measure
from .evaluation.evaluation import Evaluation as Evaluation
from .export.saved_model import export_saved_model as export_saved_model
from .methods.adversary import Adversary as Adversary
from .methods.baselines import CDA as CDA
from .methods.baselines import CTF as CTF
from .methods.baselines import EqualOpportunity as EqualOpportunity
from .methods.combined import Combined as Combined
from .methods.group_dro import GroupDRO as GroupDRO
from .methods.losses import ProbabilityMSE as ProbabilityMSE
from .methods.losses import invariance_loss as invariance_loss
from .methods.losses import pairing_loss as pairing_loss
from .methods.losses import sensitivity_loss as sensitivity_loss
from .methods.min_diff import MinDiff as MinDiff
from .methods.rdi import RDI as RDI
from .methods.tying import tie_embeddings as tie_embeddings
from .methods.weights import error_weights as error_weights
from .metrics.choice import Choice as Choice
from .models.classifier import TextClassifier as TextClassifier
from .models.ensemble import Ensemble as Ensemble
from .models.intent import IntentClassifier as IntentClassifier
from .models.loading import load_model as load_model
from .models.scorer import score as score
from .models.token_classifier import TokenClassifier as TokenClassifier
from .tasks.coref.counterfactuals import pair_dataset as pair_dataset
from .tasks.coref.evaluate import evaluate_pairs as evaluate_pairs
from .tasks.coref.model import SpanPairClassifier as SpanPairClassifier
from .tasks.coref.pairs import Pairs as Pairs
from .tasks.coref.pairs import read_pairs as read_pairs
from .tasks.coref.pronouns import swap_pronouns as swap_pronouns
from .tfma.config import tfma_config as tfma_config
from .training.datasets import comment_dataset as comment_dataset
from .training.datasets import rdi_dataset as rdi_dataset
from .training.guard import guard as guard
from .training.intent import train_intent_classifier as train_intent_classifier
from .training.model import RDIModel as RDIModel
from .training.optimizer import fine_tuning_optimizer as fine_tuning_optimizer

__version__: str
