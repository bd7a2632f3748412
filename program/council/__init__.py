"""The council: specialists, a critic, a synthesizer and a judge, under one lock."""
