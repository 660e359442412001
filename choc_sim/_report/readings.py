"""How to read each figure, as its caption says it."""

SWEEP = (
    "Each line is a win rate as the swept value changes, in a band or bar that is its 95% "
    "interval. The game is most even where the lines bunch around the dashed fair share."
)
BOT_SWEEP = (
    "Each line is a bot's win rate against the others as the swept value changes, in a band or "
    "bar that is its 95% interval. The dashed line is an even share of the table."
)
GAP_MAP = (
    "Each cell gives how far the most uneven character is from a fair share. Smaller and paler is "
    "better, and the smallest is bold. Luck alone makes a gap more than 0."
)
DELTAS = (
    "How far each named variant moves each character's win rate, in games with the same dice and "
    "deals. Bold figures have a 95% interval that leaves out 0; the others may be luck."
)
GAPS = (
    "How far the most uneven character is from a fair share, best variant first. The bars allow "
    "for having tried every variant. One that lies wholly in the grey band is balanced."
)
CHARACTERS = (
    "Bars are 95% intervals, the dashed line is a fair share, and the grey band is the tolerance. "
    "▲ is surely too strong, ▼ surely too weak and ● surely balanced; ○ has no verdict. A verdict "
    "allows for the number of comparisons, so it takes more than a bar that clears the band."
)
MATCHUPS = (
    "How often the character on the left beats the one below, over both seats. Where the 95% "
    "interval leaves out 50%, the figure is bold, on orange above and on blue below."
)
LIFT = (
    "How much more often a player wins with the card in the opening hand than without. This "
    "compares it with the rest of the deck, so a useful card can fall below 0. Bars are 95% "
    "intervals: ▲ and ▼ clear 0, and ○ may be luck."
)
WORTH = (
    "What a player loses when every copy of the card does nothing in that player's hand, so a "
    "common card is worth more than a rare one like it. Bars are 95% intervals: ▲ and ▼ clear 0, "
    "and ○ may be luck."
)
DAMAGE = (
    "The damage that each character deals in a game, after blocks and shields, in the order of "
    "the key. The total is on the right. Longer games mean more damage, so it is not strength."
)
SEATS = (
    "Seat 1 plays first. Every character takes every seat equally often, so a distance from the "
    "dashed fair share is the seat's own doing. Bars are 95% intervals."
)
FIRST_SEAT = (
    "How far the first seat's win rate is above a fair share, fairest variant first. Bars are 95% "
    "intervals: ▲ and ▼ clear 0, and ○ may be luck. The best of many variants looks a little "
    "better than it is."
)
LENGTHS = "The share of games that last each number of turns. A turn is one player's move."
BOTS = (
    "How often each bot wins from a seat, in games against the others. The dashed line is an "
    "even share of the table, and bars are 95% intervals."
)
