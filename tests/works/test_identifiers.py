import pytest

from litloop.works.identifiers import doi_link, parse_arxiv, parse_doi

SICI = "10.1175/1520-0493(1987)115<1606:garspp>2.0.co;2"


@pytest.mark.parametrize(
    ("written", "doi"),
    [
        ("10.1175/1520-0493(1987)115<1606:GARSPP>2.0.CO;2", SICI),
        ("10.1175/1520-0493(1987)115&lt;1606:GARSPP&gt;2.0.CO;2", SICI),
        (doi_link(SICI), SICI),
        (r"10.1007/978-3-032-00942-5\_12", "10.1007/978-3-032-00942-5_12"),
        (r"10.1007/978-3-032-00942-5{\_}12", "10.1007/978-3-032-00942-5_12"),
        ("doi:10.1000/ABC.", "10.1000/abc"),
        ("(see https://dx.doi.org/10.1016/S0140-6736(20)30183-5).", "10.1016/s0140-6736(20)30183-5"),
        ("10.1000/", None),
        ("10.1000/.", None),
        ("10.5 mg/kg", None),
    ],
)
def test_a_doi_is_read_in_any_form(written, doi):
    assert parse_doi(written) == doi


@pytest.mark.parametrize(
    ("written", "arxiv"),
    [
        ("arXiv:2004.07180v4", "2004.07180"),
        ("https://arxiv.org/pdf/2004.07180v2.pdf", "2004.07180"),
        ("10.48550/arXiv.2004.07180", "2004.07180"),
        ("quant-ph/0201082v1", "quant-ph/0201082"),
        ("2019.12345", None),
        ("notes.pdf", None),
    ],
)
def test_an_arxiv_id_is_read_in_any_form(written, arxiv):
    assert parse_arxiv(written) == arxiv
