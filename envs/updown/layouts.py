"""The layouts that have names."""

from pyragym.envs.solitaire.layout import Layout

TRIPEAKS = Layout(
    """\
   ?     ?     ?
  ? ?   ? ?   ? ?
 ? ? ? ? ? ? ? ? ?
o o o o o o o o o o
""",
    can_be_read_bottom_up=True,
)
GOLF = Layout("o o o o o o o\n" * 5)
BLACK_HOLE = Layout("o o o o o o o o o o o o o o o o o\n" * 3)
