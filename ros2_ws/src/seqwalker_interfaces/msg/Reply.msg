# A vision-language model's answer to a question about one frame.
string text
