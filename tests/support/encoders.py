"""Encoders small enough to train in a test, made without a model hub."""

from tests.support.corpus import RECORDS


def write_tiny_encoder(folder, kind="bert"):
    import tokenizers
    import torch
    import transformers

    torch.manual_seed(0)
    texts = [record[name] for record in RECORDS for name in ("title", "abstract")]
    if kind == "bert":
        trained = tokenizers.BertWordPieceTokenizer()
        trained.train_from_iterator(texts, vocab_size=1200, min_frequency=1, show_progress=False)
        tokenizer = transformers.BertTokenizer(vocab=trained.get_vocab(), model_max_length=512)
    else:
        trained = tokenizers.ByteLevelBPETokenizer()
        trained.train_from_iterator(texts, 1200, 1, False, ["<s>", "<pad>", "</s>"])
        trained.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
        tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=trained._tokenizer, model_max_length=512)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
    config = transformers.AutoConfig.for_model(kind, vocab_size=len(tokenizer), max_position_embeddings=514, **sizes)
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder
