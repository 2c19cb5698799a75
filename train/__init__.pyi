# lazy_loader reads this list, and so do type checkers.
from . import settings as settings
from .exploit import learn_best_response as learn_best_response
from .run import train as train
from .runs.report import write_report as write_report
from .sweeps.sweep import sweep as sweep
