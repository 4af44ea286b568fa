from tests.clinic import dash_client_of


def test_a_member_sees_a_page_and_a_stranger_is_sent_to_sign_in(clinic):
    assert clinic().get("/people").location == "/login?next=%2Fpeople"
    assert "password" in clinic().get("/login").text
    ben = dash_client_of(clinic("ben"))
    ben.open("/data")
    assert ben.find(slot="adding")
    assert ben.draw_the_rest()
