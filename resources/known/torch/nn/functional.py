from ._activation_functions import *  # noqa: F403
from ._layer_functions import *  # noqa: F403
from ._spatial_functions import *  # noqa: F403
