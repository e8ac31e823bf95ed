"""Paths known in closed form, and every method against the others on random rooms."""

import math
from copy import deepcopy
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest
import shapely
from pytest import approx

from inference.planning.quadtree import Refinement
from inference.planning.random_tree import RandomTree
from inference.planning.room import BODIES, HEIGHT, MOST_OBSTACLES, WALLS, WIDTH, Room, hull, is_obstacle, rectangle
from inference.planning.rooms import ROOMS
from inference.planning.space import Space, grown, length
from inference.planning.trapezoids import cell_roadmap, trapezoids
from inference.planning.visibility import shortest_path, visibility_graph
from inference.planning.voronoi import voronoi_roadmap

BLOCK = Room((rectangle(5, 1, 7, 7),), (1, 4), (11, 4))


def space(room, body="Point", size=1.0):
    return Space(ROOMS.get(room, room), BODIES[body] * size)


def grow(where, samples, seed=1, both_ends=False, cross_links=True):
    tree = RandomTree(where, seed, 0.6, both_ends, cross_links)
    tree.advance(samples)
    return tree


def refined(where):
    run = Refinement(where)
    run.advance(1000)
    assert run.settled
    return run.trees


def paths(where):
    everywhere, parti_game = refined(where)
    return {
        "visibility": visibility_graph(where).path(),
        "voronoi": voronoi_roadmap(where).path(),
        "cells": cell_roadmap(where, trapezoids(where)).path(),
        "everywhere": everywhere.path,
        "parti-game": parti_game.path,
        "tree": grow(where, 200, both_ends=True).path,
    }


def collides(where, path):
    """By sweeping the body itself through the room, without configuration space."""
    sweeps = [hull([*(where.body + a), *(where.body + b)]) for a, b in pairwise(path)]
    solid = [WALLS.buffer(1).difference(WALLS), *map(hull, where.room.obstacles)]
    return any(sweep.intersects(one.buffer(-1e-3)) for sweep in sweeps for one in solid)


def random_space(seed):
    """On the grid that dragging snaps to, so that sides often touch or line up."""
    rng = np.random.default_rng(seed)
    obstacles = []
    for x, y in rng.integers(0, (2 * WIDTH, 2 * HEIGHT), (rng.integers(2, 12), 2)) / 2:
        box = rectangle(x, y, x + rng.integers(1, 6) / 2, y + rng.integers(1, 8) / 2)
        triangle = tuple(map(tuple, ((x, y) + rng.integers(-25, 25, (3, 2)) / 10).tolist()))
        obstacles.append(box if rng.random() < 0.6 else triangle)
    start, goal = map(tuple, (rng.integers(5, (10 * WIDTH - 5, 10 * HEIGHT - 5), (2, 2)) / 10).tolist())
    return space(Room(tuple(filter(is_obstacle, obstacles)), start, goal), list(BODIES)[seed % 4], 0.5)


@pytest.mark.parametrize(
    ("room", "body", "size", "expected"),
    [
        (Room((), (1, 1), (4, 5)), "Point", 1, 5),
        (BLOCK, "Point", 1, 5 + 2 + 5),
        (BLOCK, "Square", 0.8, 2 * math.hypot(3.6, 3.4) + 2.8),
        ("passage", "Point", 1, 2 * math.hypot(3, 2.3) + math.hypot(4, 1)),
        ("passage", "Square", 0.8, 2 * math.hypot(2.6, 2.7) + math.hypot(4.8, 0.2)),
        ("trap", "Point", 1, math.hypot(3, 1.8) + 0.6 + 5 + math.hypot(2.6, 2.4)),
        (Room((((4, 0), (8, 0), (6, 6)),), (2, 3), (10, 3)), "Point", 1, 10),
    ],
)
def test_the_shortest_path_has_its_length_in_closed_form(room, body, size, expected):
    assert length(shortest_path(space(room, body, size))) == approx(expected, abs=1e-4)


def test_a_round_robot_goes_by_two_tangents_and_an_arc():
    speck = Room((rectangle(5.999, 3.999, 6.001, 4.001),), (2, 4), (10, 4))
    around = [2 * math.sqrt(16 - r**2) + 2 * r * math.asin(r / 4) for r in (math.cos(math.pi / 16), 1.002)]
    assert around[0] < length(shortest_path(space(speck, "Round", 2))) < around[1]


def test_an_obstacle_grows_by_the_reflection_of_the_body():
    outline = shapely.Polygon(grown(rectangle(4, 4, 6, 5), BODIES["Triangle"]))
    assert outline.bounds == approx((3.5, 3.35, 6.5, 5.35))
    assert outline.area == approx(2 + 0.5 + 2 * 1 + 1 * 1)  # Both areas, and each side times the other's extent.
    assert not outline.covers(shapely.Point(3.6, 3.4))
    assert shapely.Polygon(grown(rectangle(4, 4, 6, 5), BODIES["Triangle"], 0)).area == 2


@pytest.mark.parametrize(
    "where",
    [
        space("divided"),
        space("passage", "Square", 1.0),
        space("passage", "Round", 1.2),
        space(Room((rectangle(4, 0, 6, 4), rectangle(6, 4, 8, 8)), (1, 1), (11, 7))),
        space(Room((rectangle(5, 3, 7, 5),), (6, 4), (11, 7))),
        space(Room((rectangle(5, 3, 7, 5),), (6, 4), (6, 4))),
        space(Room((rectangle(0, 0, 12, 8),), (1, 1), (11, 7))),
    ],
    ids=["a wall", "as wide as the gap", "wider", "corners touch", "inside", "both inside", "no floor"],
)
def test_no_method_finds_a_path_where_there_is_none(where):
    assert {name: len(path) for name, path in paths(where).items() if len(path)} == {}


def test_the_start_may_be_the_goal():
    where = space(Room((rectangle(5, 3, 7, 5),), (2, 2), (2, 2)))
    assert length(shortest_path(where)) == 0
    assert all(len(path) for path in paths(where).values())


def test_the_voronoi_path_keeps_to_the_middle_of_a_passage():
    for size in (0.2, 0.8, 0.98):
        where = space("passage", "Square", size)
        path = voronoi_roadmap(where).path()
        assert where.clearance(shapely.LineString(path)) == approx((1 - size) / 2, rel=0.02)


def test_one_block_leaves_four_cells_and_a_path_by_their_doors():
    where = space(BLOCK)
    cells = trapezoids(where)
    assert sorted(shapely.area(shapely.polygons(cells))) == approx([2, 2, 40, 40])
    assert length(cell_roadmap(where, cells).path()) == approx(2 * math.hypot(4, 3.5) + 2)


def test_parti_game_needs_fewer_cells_than_splitting_everywhere():
    everywhere, parti_game = refined(space("passage", "Square", 0.8))
    assert len(everywhere.path) and len(parti_game.path)
    assert parti_game.count < everywhere.count / 2


@pytest.mark.parametrize("seed", range(40))
def test_on_a_random_room_each_path_is_free_and_none_beats_the_exact_one(seed):
    where = random_space(seed)
    exact, found = shortest_path(where), paths(where)
    parts = shapely.get_parts(where.free.buffer(1e-7))
    assert bool(len(exact)) == any(part.covers(shapely.multipoints(where.ends)) for part in parts)
    assert length(found["visibility"]) == approx(length(exact))
    assert [bool(len(found[name])) for name in ("voronoi", "cells")] == [bool(len(exact))] * 2
    assert shapely.area(shapely.polygons(trapezoids(where))).sum() == approx(where.free.area, abs=0.01)
    for name, path in found.items():
        if len(path):
            assert path[[0, -1]].tolist() == where.ends.tolist(), name
            assert not collides(where, path), name
            assert length(path) > length(exact) - 1e-3, name


@pytest.mark.parametrize("both_ends", [False, True])
def test_with_cross_links_the_path_tends_to_the_shortest_and_without_them_it_stays(both_ends):
    linked, bare = (grow(space(BLOCK), 2000, 1, both_ends, cross_links) for cross_links in (True, False))
    lengths = [one for _, one in linked.history]
    assert lengths == sorted(lengths, reverse=True)
    assert 12 < lengths[-1] < 12 * 1.03 < 12 * 1.1 < length(bare.path)
    assert len(bare.history) == 1


@pytest.mark.parametrize("seed", range(4))
def test_the_path_that_is_kept_up_is_the_one_that_a_new_search_finds(seed):
    tree = grow(space("scattered"), 700, seed, both_ends=seed % 2)
    for _ in range(4):
        tree.advance(100)
        graph = nx.Graph((a, b) for a, links in enumerate(tree.links) for b in links)
        best = nx.shortest_path_length(graph, 0, 1, lambda a, b, _: math.dist(tree.points[a], tree.points[b]))
        assert (length(tree.path), tree.history[-1][1]) == approx((best, best))


def test_a_tree_is_the_same_however_its_samples_are_split_or_it_is_copied():
    where = space("scattered")
    whole, part = grow(where, 400, both_ends=True), grow(where, 133, both_ends=True)
    for twin in (deepcopy(part), part):
        twin.advance(267)
        assert (twin.history, twin.points.tolist()) == (whole.history, whole.points.tolist())


def test_the_regions_tile_the_room_and_the_largest_shrinks():
    trees = [grow(space(BLOCK), samples) for samples in (0, 1, 2, 30, 300)]
    areas = [shapely.area(tree.regions()) for tree in trees]
    assert [len(one) for one in areas] == [len(tree.points) - 1 for tree in trees]
    assert [one.sum() for one in areas] == approx([WIDTH * HEIGHT] * 5)
    assert [one.max() for one in areas] == sorted((one.max() for one in areas), reverse=True)


def test_edits_keep_a_room_usable():
    room = BLOCK
    assert room.with_obstacle_moved(0, (0.1, 0.2)).obstacles == (rectangle(5.1, 1.2, 7.1, 7.2),)
    assert room.with_obstacle_moved(0, (7, 0)).obstacles == ()
    assert room.with_ends_moved(start=(-50, 50)).start == (0.1, 7.9)
    assert room.with_corner_moved(0, 2, (50, 0)).obstacles[0][2] == (12, 7)
    wedge = Room((((1, 1), (3, 1), (2, 2)),), (5, 5), (6, 6))
    assert wedge.with_corner_moved(0, 2, (0, -1)) == wedge
    for _ in range(30):
        room = room.with_another()
    assert len(room.obstacles) == MOST_OBSTACLES and space(room).fits.all()
