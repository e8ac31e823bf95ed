"""Rooms that show each method at its best and at its worst."""

from inference.planning.room import Room, rectangle

ROOMS = {
    "scattered": Room(
        (
            rectangle(2.6, 0, 3.6, 4.4),
            ((5, 5), (7.6, 4.2), (6.4, 6.6)),
            rectangle(5.6, 1.4, 7.4, 2.6),
            rectangle(8.8, 3.6, 9.6, 8),
        ),
        (1, 1.2),
        (11, 6.8),
    ),
    "passage": Room((rectangle(4, 0, 8, 3.5), rectangle(4, 4.5, 8, 8)), (1, 1.2), (11, 6.8)),
    "bend": Room(
        (rectangle(4, 0, 8, 2), rectangle(6.5, 0, 8, 5), rectangle(4, 3, 5.5, 8), rectangle(4, 6, 8, 8)),
        (1, 6.8),
        (11, 1.2),
    ),
    "slit": Room((((4, 0), (8, 0), (8, 5), (4, 2)), ((4, 3.6), (8, 6.6), (8, 8), (4, 8))), (1, 1.2), (11, 6.8)),
    "trap": Room(
        (rectangle(3, 1.6, 8, 2.2), rectangle(3, 5.8, 8, 6.4), rectangle(7.4, 1.6, 8, 6.4)), (6, 4), (10.6, 4)
    ),
    "divided": Room((rectangle(5.6, 0, 6.4, 8), rectangle(2.4, 3, 3.6, 5)), (1, 1.2), (11, 6.8)),
}
