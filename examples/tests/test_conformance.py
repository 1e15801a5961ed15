from quase_harness.testing import assert_conforms


def test_the_package_keeps_the_contracts():
    assert_conforms("quase-example")
