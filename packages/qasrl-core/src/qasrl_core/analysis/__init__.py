"""What He et al. 2015 measure of a corpus: Tables 4 to 6 and Figure 2."""
