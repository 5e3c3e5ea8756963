from desk.store.query import Query


def test_plain_select():
    assert Query("tickets").build() == ("SELECT * FROM tickets", [])


def test_clauses_are_grouped():
    query = Query("tickets").where("id = ? OR id = ?", 1, 2).equals(priority=0)
    assert query.build() == (
        "SELECT * FROM tickets WHERE (id = ? OR id = ?) AND (priority = ?)",
        [1, 2, 0],
    )


def test_limit_is_the_last_argument():
    query = Query("tickets").limit(5).order_by("id").equals(team_id=7)
    assert query.build() == (
        "SELECT * FROM tickets WHERE (team_id = ?) ORDER BY id LIMIT ?",
        [7, 5],
    )


def test_deriving_leaves_the_original_alone():
    base = Query("tickets")
    base.equals(team_id=7).limit(1)
    assert base == Query("tickets")
