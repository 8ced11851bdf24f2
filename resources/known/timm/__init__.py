"""Only the small layers that files borrow. Older files find them in `timm.models.layers`."""

from .. import timm

models = timm
