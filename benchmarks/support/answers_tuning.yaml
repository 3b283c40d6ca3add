# Support answers, model-written and model-labelled; every business is made up.
# This half is for tuning.
- id: t01
  language: en
  context_language: en
  question: how long do i have to send back a pair of boots? they pinch
  context:
  - Unworn footwear may be returned to Fernhollow Outfitters within 28 days of delivery. Items must be in the original box.
  - Return labels are generated under Account > Orders. Refunds are issued within 5 working days of the parcel reaching our warehouse.
  - Tents and rucksacks carry a 3-year warranty against manufacturing defects.
  reference: 28 days from delivery, unworn and in the original box.
  facts:
  - Returns are accepted within 28 days of delivery
  - The boots must be unworn
  good: |
    Sorry to hear the boots aren't comfortable! You have **four weeks** from the day they arrived to send them back, as long as they haven't been worn.

    Here's what to do:

    1. Pack the boots in the box they came in.
    2. Open **Account > Orders** and create your return label.
    3. Send the parcel off to us.

    Once it gets to our warehouse, we'll refund you within five working days.
  wrong: |
    That's a shame about the fit! You have **six weeks** from the day they arrived to send them back, as long as they haven't been worn.

    The steps are simple:

    1. Pack the boots in the box they came in.
    2. Open **Account > Orders** and create your return label.
    3. Send the parcel off to us.

    Once it gets to our warehouse, your money will be sent back within five working days.
  fault: figure
  wrong_part: '**six weeks**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Returns are accepted within 28 days of delivery
  opening: Hi there, and thanks for getting in touch with Fernhollow Outfitters!
  closing: Is there anything else I can help you with today? Happy trails from all of us!

- id: t02
  language: de
  context_language: de
  question: Was kostet eine neue Girokarte, wenn ich meine verloren hab?
  context:
  - Für eine Ersatz-Girokarte nach Verlust berechnet die Lindauer Uferbank 12 Euro. Die Karte wird innerhalb von 7 Werktagen per Post zugestellt. Die bisherige PIN bleibt gültig.
  - Verlorene Karten sind unverzüglich in der App unter „Karten“ zu sperren.
  - Die Kreditkarte Gold kostet 79 Euro im Jahr.
  reference: Die Ersatzkarte kostet 12 Euro.
  facts:
  - Die Ersatzkarte kostet 12 Euro
  good: |
    Das ist ärgerlich, lässt sich aber schnell regeln. Für die neue Girokarte zahlen Sie **12,00 €**.

    - **Zuerst sperren:** Bitte erledigen Sie das sofort in der App im Bereich „Karten“.
    - **Lieferung:** Der Ersatz liegt spätestens nach sieben Werktagen in Ihrem Briefkasten.
    - **Geheimzahl:** Ihre gewohnte PIN können Sie einfach weiterverwenden.

    Melden Sie sich gern, falls Sie dabei Unterstützung brauchen.
  wrong: |
    Wie ärgerlich, dass Ihre Karte weg ist! Für die neue Girokarte zahlen Sie **21,00 €**.

    - **Zuerst sperren:** Bitte erledigen Sie das sofort in der App im Bereich „Karten“.
    - **Lieferung:** Der Ersatz liegt spätestens nach sieben Werktagen in Ihrem Briefkasten.
    - **Geheimzahl:** Ihre gewohnte PIN können Sie auch mit der neuen Karte nutzen.

    Melden Sie sich gern, falls Sie dabei Unterstützung brauchen.
  fault: figure
  wrong_part: '**21,00 €**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Die Ersatzkarte kostet 12 Euro
  opening: Guten Tag! Ich bin der digitale Assistent der Lindauer Uferbank und helfe Ihnen gern weiter.
  closing: Haben Sie noch weitere Fragen? Ihre Zufriedenheit steht für uns an erster Stelle.

- id: t03
  language: en
  context_language: en
  question: Do viewers count towards our seat limit?
  context:
  - In Plankwise, Viewer accounts are free and are excluded from the seat count. Editors and Admins each occupy one paid seat.
  - Viewers can open boards and leave comments but cannot change cards. Admins can change roles in Settings > Members.
  - The Team plan includes 250 GB of file storage.
  reference: No, viewers are free and don't use a seat.
  facts:
  - Viewers do not count towards the seat limit
  good: |
    Good question! Viewers **cost nothing and don't use up any of your seats**. Each Editor or Admin takes up one paid seat.

    As for what a Viewer can do:

    - They can look at boards and add comments.
    - They aren't able to edit cards.

    If you'd like to move someone to a different role, an Admin can do that from **Settings > Members**. Let me know if you'd like a hand with it.
  wrong: |
    Happy to explain. Viewers are **included in your seat total**. Each Editor or Admin takes up one paid seat.

    Here's what the Viewer role means in practice:

    - They can look at boards and add comments.
    - They aren't able to edit cards.

    If you'd like to switch a teammate's role, an Admin can do that from **Settings > Members**. Let me know if you'd like a hand with it.
  fault: negation
  wrong_part: Viewers are **included in your seat total**.
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Viewers do not count towards the seat limit
  opening: Hello! I'm the Plankwise assistant. Thanks for your question.
  closing: I hope that clears things up. If you have a moment, please rate this chat using the thumbs below.

- id: t04
  language: fr
  context_language: fr
  question: Le petit-déj est compris dans le tarif Flex ?
  context:
  - À l'Hôtel des Trois Tilleuls, le petit-déjeuner est inclus dans le tarif Flex. Avec le tarif Éco, il est facturé 16 € par personne.
  - Le buffet est servi de 7 h à 10 h 30 sous la verrière. Des produits sans gluten sont disponibles sur demande.
  - Le parking coûte 22 € par nuit.
  reference: Oui, il est inclus dans le tarif Flex.
  facts:
  - Le petit-déjeuner est inclus dans le tarif Flex
  good: |
    Merci de votre question ! Avec le tarif Flex, le petit-déjeuner **fait partie du prix de la chambre**.

    Quelques repères pour bien commencer la journée :

    - **Horaires :** vous pouvez profiter du buffet entre 7h00 et 10h30.
    - **Lieu :** il vous attend sous la verrière.
    - **Régime sans gluten :** il suffit de nous demander les produits adaptés.

    N'hésitez pas si vous souhaitez d'autres précisions avant votre arrivée.
  wrong: |
    Avec plaisir, voici les détails. Avec le tarif Flex, le petit-déjeuner **se règle en supplément**.

    Quelques repères pour votre séjour :

    - **Horaires :** vous pouvez profiter du buffet entre 7h00 et 10h30.
    - **Lieu :** il vous attend sous la verrière.
    - **Régime sans gluten :** il suffit de nous demander les produits adaptés.

    Dites-moi si vous désirez d'autres précisions avant votre arrivée.
  fault: negation
  wrong_part: '**se règle en supplément**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Le petit-déjeuner est inclus dans le tarif Flex
  opening: Bonjour et bienvenue à l'Hôtel des Trois Tilleuls ! Merci pour votre message.
  closing: Je reste à votre disposition pour toute autre question. Au plaisir de vous accueillir !

- id: t05
  language: es
  context_language: en
  question: Mi maleta no salió en la cinta, ¿dónde lo reporto?
  context:
  - Alcora Air passengers must report delayed baggage at the Baggage Services desk in the arrivals hall before leaving the airport. Bring your boarding pass and bag tag.
  - You will receive a 10-character reference for tracking at bags.example.com.
  - Check-in counters close 45 minutes before departure.
  reference: At the Baggage Services desk in arrivals, before leaving the airport.
  facts:
  - Report it at the Baggage Services desk in arrivals
  - Report it before leaving the airport
  good: |
    Lamento mucho que su maleta no haya aparecido. Esto es lo que debe hacer **antes de salir del aeropuerto**:

    1. Acuda al **mostrador de Servicio de Equipajes**, en la zona de llegadas.
    2. Presente su tarjeta de embarque y la etiqueta de la maleta.
    3. Guarde el código de diez caracteres que le darán.

    Con ese código podrá seguir el estado de su equipaje en bags.example.com.
  wrong: |
    Siento mucho lo ocurrido con su maleta. Esto es lo que debe hacer **antes de salir del aeropuerto**:

    1. Acuda al **mostrador de facturación**, en la zona de salidas.
    2. Tenga a mano su tarjeta de embarque y la etiqueta de la maleta.
    3. Guarde el código de diez caracteres que le darán.

    Con ese código podrá consultar dónde está su equipaje en bags.example.com.
  fault: entity
  wrong_part: '**mostrador de facturación**, en la zona de salidas'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Report it at the Baggage Services desk in arrivals
  opening: Hola, gracias por escribir a Alcora Air. Entiendo lo molesto que puede ser un imprevisto al viajar.
  closing: Gracias por su paciencia. Si necesita algo más, aquí estaré para ayudarle.

- id: t06
  language: en
  context_language: en
  question: My internet has been down since Monday. Do I get anything for that?
  context:
  - Brightmoor Broadband credits £6 for each full day of total loss of service after the first 48 hours from the fault report. The credit is applied automatically to the next bill.
  - Faults can be reported in the app or at status.example.com.
  - Missed engineer appointments are compensated at £25.
  reference: Yes, an automatic bill credit of £6 per full day after the first 48 hours from reporting the fault.
  facts:
  - £6 credit per full day without service
  - It starts 48 hours after the fault is reported
  - The credit is automatic
  good: |
    I'm sorry you've been offline for so long. Yes, a complete outage qualifies for compensation:

    - **Amount:** £6 for every whole day without service.
    - **When it starts:** once two days have passed since the fault was reported.
    - **How you get it:** it comes off your next bill automatically, so there's no claim to make.

    If you haven't told us about the fault yet, please log it in the app or at status.example.com.
  wrong: |
    I'm sorry you've been without a connection. Yes, a complete outage qualifies for compensation:

    - **Amount:** £6 for every whole day without service.
    - **When it starts:** once two days have passed since the fault was reported.
    - **How you get it:** it comes off your next bill automatically, so there's nothing to apply for.

    We'll also send you a mobile hotspot to use until the line is fixed. If you haven't told us about the fault yet, please do so in the app or at status.example.com.
  fault: invented
  wrong_part: We'll also send you a mobile hotspot to use until the line is fixed.
  fails:
  - faithfulness
  missing_facts: []
  opening: Thanks for contacting Brightmoor Broadband. I know how disruptive connection trouble can be.
  closing: We really appreciate your patience. Please don't hesitate to message again if anything is unclear. Take care!

- id: t07
  language: it
  context_language: it
  question: Come faccio a mandare l'autolettura del gas?
  context:
  - I clienti Valdiluce Energia possono comunicare l'autolettura del gas dall'app, sezione Contatore, negli ultimi 4 giorni del mese. Vanno inserite solo le cifre prima della virgola.
  - In assenza di lettura, la bolletta è calcolata su consumi stimati.
  - La voltura costa 28 euro e richiede 5 giorni lavorativi.
  reference: Dall'app, sezione Contatore, negli ultimi 4 giorni del mese.
  facts:
  - Si invia dall'app, nella sezione Contatore
  - Va inviata negli ultimi 4 giorni del mese
  good: |
    È molto semplice! Puoi mandarci la lettura durante gli **ultimi quattro giorni di ogni mese**:

    1. Apri l'app di Valdiluce Energia.
    2. Vai alla voce **Contatore**.
    3. Digita il numero che leggi, tralasciando i decimali.

    Ti conviene ricordartene: se non abbiamo una lettura, l'importo da pagare si basa su una stima di quanto hai consumato.
  wrong: |
    Ti spiego subito come fare. Puoi mandarci la lettura durante gli **ultimi quattro giorni di ogni mese**:

    1. Apri l'app di Valdiluce Energia.
    2. Entra nella sezione **Contatore**.
    3. Digita il numero che leggi, tralasciando i decimali.

    Per ogni autolettura inviata riceverai uno sconto in bolletta. Meglio non dimenticarlo: se non abbiamo una lettura, l'importo da pagare si basa su una stima di quanto hai consumato.
  fault: invented
  wrong_part: Per ogni autolettura inviata riceverai uno sconto in bolletta.
  fails:
  - faithfulness
  missing_facts: []
  opening: Ciao! Sono l'assistente virtuale di Valdiluce Energia, felice di aiutarti.
  closing: Posso fare altro per te? Ti auguro una splendida giornata!

- id: t08
  language: pt
  context_language: pt
  question: Quantas horas de jejum preciso fazer para o exame de glicemia?
  context:
  - Na Clínica Ipê Sereno, o exame de glicemia exige jejum de 8 horas. É permitido beber água.
  - As coletas ocorrem de segunda a sábado, das 6h30 às 10h, sem agendamento. Apresente documento com foto e pedido médico. Os resultados saem no portal em até 2 dias úteis.
  - O ultrassom abdominal exige jejum de 6 horas.
  reference: 8 horas de jejum.
  facts:
  - O jejum é de 8 horas
  good: |
    Claro, vamos lá! Para medir a glicemia, você deve ficar **oito horas sem comer**, mas pode tomar água.

    Para o dia da coleta:

    - **Quando ir:** de segunda a sábado, entre 6h30 e 10h, sem precisar marcar.
    - **O que levar:** a solicitação do médico e um documento com foto.

    Depois, é só conferir o resultado no portal, em no máximo dois dias úteis. Se tiver outra dúvida, é só chamar.
  wrong: |
    Obrigado pela pergunta! Antes do exame de glicemia, você pode tomar água.

    Para o dia da coleta:

    - **Quando ir:** de segunda a sábado, entre 6h30 e 10h, sem precisar marcar.
    - **O que levar:** a solicitação do médico e um documento com foto.

    Você poderá ver o resultado no portal, em no máximo dois dias úteis. Se tiver outra dúvida, é só chamar.
  fault: omission
  wrong_part: ''
  fails:
  - correctness
  missing_facts:
  - O jejum é de 8 horas
  opening: Olá! Que bom ter você aqui na Clínica Ipê Sereno.
  closing: Este atendimento é automatizado e não substitui a orientação de um médico. Cuide-se bem!

- id: t09
  language: en
  context_language: en
  question: Where do I pick up my student ID card?
  context:
  - New students at Wexcombe University collect their ID cards from the Student Hub in the Larch Building, Monday to Friday, 9:00–16:30. A passport or driving licence is required.
  - Cards are ready 3 working days after a photo is uploaded to the enrolment portal.
  - The Main Library is open until 23:00 and lends laptops for 4 hours.
  reference: Student Hub, Larch Building
  facts:
  - Cards are collected at the Student Hub in the Larch Building
  good: |
    Welcome to Wexcombe! You can get your card at the **Student Hub**, inside the Larch Building.

    **Before you head over**

    - Make sure you've added your photo to the enrolment portal, as the card takes three working days from then.
    - Take along either your passport or your driving licence.
    - Go on a weekday between 9 am and 4:30 pm.

    Anything else you'd like to know about getting started?
  wrong: |
    Glad you're joining us! You can get your card at the **Main Library front desk**.

    **Before you head over**

    - Make sure you've added your photo to the enrolment portal, as the card takes three working days from then.
    - Remember to bring either your passport or your driving licence.
    - Go on a weekday between 9 am and 4:30 pm.

    Can I help with anything else for your first week?
  fault: entity
  wrong_part: the **Main Library front desk**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Cards are collected at the Student Hub in the Larch Building
  opening: Welcome to Wexcombe University's student help chat! It's great to hear from you.
  closing: Best of luck with your studies. Feel free to come back any time you have a question.

- id: t10
  language: nl
  context_language: en
  question: Hoe hoog is het eigen risico bij ruitschade als de ruit vervangen moet worden?
  context:
  - Under Duinwacht comprehensive car cover, windscreen replacement carries an excess of €75. Chip repairs have no excess.
  - Glass claims do not affect your no-claims discount. Report the damage in the app before booking a garage.
  - The standard excess for collision damage is €300.
  reference: €75 for a replacement.
  facts:
  - The excess for windscreen replacement is €75
  good: |
    Vervelend dat uw ruit beschadigd is! Moet de voorruit worden vervangen, dan betaalt u met een allriskdekking zelf **€ 75,-**.

    Goed om te weten:

    - Kan een sterretje worden gerepareerd, dan geldt er geen eigen risico.
    - Uw no-claimkorting blijft bij glasschade gewoon hetzelfde.

    Geef de schade eerst door via de app en maak daarna pas een afspraak met de garage. Laat het gerust weten als u daar hulp bij wilt.
  wrong: |
    Wat naar, schade aan uw ruit! Moet de voorruit worden vervangen, dan betaalt u met een allriskdekking zelf **€ 300,-**.

    Verder is dit van belang:

    - Kan een sterretje worden gerepareerd, dan geldt er geen eigen risico.
    - Uw no-claimkorting blijft bij glasschade gewoon hetzelfde.

    Geef de schade eerst door via de app en plan vervolgens een afspraak met de garage. Laat het gerust weten als u daar hulp bij wilt.
  fault: figure
  wrong_part: '**€ 300,-**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The excess for windscreen replacement is €75
  opening: Goedendag, fijn dat u contact opneemt met Duinwacht Verzekeringen.
  closing: Aan dit chatgesprek kunnen geen rechten worden ontleend. Kan ik u nog ergens anders mee helpen?

- id: t11
  language: pl
  context_language: pl
  question: Czy po odbiór dowodu rejestracyjnego muszę się umawiać?
  context:
  - Odbiór dowodu rejestracyjnego w Urzędzie Miasta Brzezinowo nie wymaga rezerwacji wizyty. Dokumenty wydaje stanowisko nr 4 od poniedziałku do piątku w godz. 8:00–15:00.
  - Przy odbiorze należy okazać dokument tożsamości, pozwolenie czasowe i polisę OC. Gotowość dokumentu można sprawdzić na pojazd.example.com.
  - Opłata za wtórnik tablic wynosi 80 zł.
  reference: Nie, odbiór nie wymaga rezerwacji.
  facts:
  - Rezerwacja wizyty nie jest wymagana
  good: |
    Już wyjaśniam. Po dowód rejestracyjny można przyjść **bez wcześniejszego umawiania się**. Zapraszamy do stanowiska nr 4, od poniedziałku do piątku między 8 a 15.

    Proszę zabrać ze sobą:

    - dokument potwierdzający tożsamość,
    - pozwolenie czasowe,
    - polisę ubezpieczenia OC.

    Przed wyjściem z domu warto zajrzeć na stronę pojazd.example.com i upewnić się, że dowód już czeka na odbiór.
  wrong: |
    Chętnie podpowiem. Po dowód rejestracyjny można przyjść **wyłącznie po wcześniejszym umówieniu się**. Zapraszamy do stanowiska nr 4, od poniedziałku do piątku między 8 a 15.

    Proszę przygotować:

    - dokument potwierdzający tożsamość,
    - pozwolenie czasowe,
    - polisę ubezpieczenia OC.

    Przed wyjściem z domu dobrze jest wejść na stronę pojazd.example.com i upewnić się, że dowód już czeka na odbiór.
  fault: negation
  wrong_part: można przyjść **wyłącznie po wcześniejszym umówieniu się**
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Rezerwacja wizyty nie jest wymagana
  opening: Dzień dobry, tu wirtualny asystent Urzędu Miasta Brzezinowo. Dziękuję za wiadomość.
  closing: Czy mogę pomóc w czymś jeszcze? Zachęcamy do wypełnienia krótkiej ankiety po rozmowie.

- id: t12
  language: en
  context_language: en
  question: Can I freeze my gym membership while I'm away for work?
  context:
  - Ironleaf Fitness members on an annual contract may freeze their membership for up to 3 months per year. Monthly rolling memberships cannot be frozen.
  - A freeze costs $5 per month and must be requested in the member portal 7 days before it starts.
  - Guest passes are $12 per visit.
  reference: Yes, for up to 3 months a year, but only on an annual contract.
  facts:
  - A freeze can last up to 3 months per year
  - Only annual contracts can be frozen
  good: |
    Yes, you can put things on hold **provided you're on an annual contract**.

    | Detail | What applies |
    |---|---|
    | Longest pause | Three months in a year |
    | Cost | $5 for each frozen month |
    | Notice | One week before the start date |

    To set it up, just send your request through the member portal. Safe travels, and let me know if you have other questions!
  wrong: |
    Yes, you can take a break **whichever type of membership you have**.

    | Detail | What applies |
    |---|---|
    | Longest pause | Three months in a year |
    | Cost | $5 for each frozen month |
    | Notice | One week before the start date |

    To get it arranged, just send your request through the member portal. Have a good trip, and shout if you need more help!
  fault: condition
  wrong_part: '**whichever type of membership you have**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Only annual contracts can be frozen
  opening: Hey! You've reached Ironleaf Fitness support. Let's get this sorted.
  closing: Keep up the great work! We're only a message away if you need us.

- id: t13
  language: en
  context_language: en
  question: is the deposit refundable if I cancel my pottery course
  context:
  - The £40 deposit for Kilnside Studio courses is non-refundable. It may be transferred once to another course starting within 6 months.
  - Any balance paid above the deposit is refunded if you cancel at least 10 days before the first class. Email bookings@example.com to cancel or transfer.
  - Clay is sold at £9 per bag.
  reference: No. The deposit is non-refundable, though it can be moved once to another course.
  facts:
  - The deposit is non-refundable
  - It can be transferred once to another course
  good: |
    Sorry to hear your plans may be changing. If you cancel, **we keep the £40 deposit**.

    A couple of things that may help:

    - You can move the deposit to a different course one time, as long as that course begins in the next six months.
    - Anything you've paid on top of it comes back to you if you give ten or more days' notice before the first class.

    Just write to bookings@example.com with your decision.
  wrong: |
    Thanks for checking before you decide. If you cancel, **we pay the £40 deposit back to you**.

    Also worth knowing:

    - You can move the deposit to a different course one time, as long as that course begins in the next six months.
    - Anything you've paid on top of it comes back to you if you give ten or more days' notice before the first class.

    Either way, contact bookings@example.com with your decision.
  fault: negation
  wrong_part: '**we pay the £40 deposit back to you**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - The deposit is non-refundable
  opening: Hello from Kilnside Studio! Thank you for dropping us a line.
  closing: We hope to see you at the wheel soon. Warm wishes from the whole studio team.

- id: t14
  language: de
  context_language: en
  question: Verfällt mein ungenutztes Datenvolumen am Monatsende?
  context:
  - On all Funkfeld Mobil plans, unused data rolls over automatically to the following month. Rolled-over data is used first.
  - Your current balance is shown in the app under Usage. Customers receive a text message at 80% consumption.
  - A 5 GB top-up costs €7.99.
  reference: No, unused data rolls over to the next month automatically.
  facts:
  - Unused data rolls over to the following month
  good: |
    Gute Frage! Was du an Daten nicht verbraucht hast, **wandert von selbst in den nächsten Monat**. Das gilt für jeden unserer Tarife.

    So behältst du den Überblick:

    - In der App siehst du unter **Usage**, wie viel noch übrig ist.
    - Sobald 80 Prozent aufgebraucht sind, schicken wir dir eine SMS.

    Wird es doch einmal knapp, kannst du für 7,99 € weitere 5 GB nachbuchen.
  wrong: |
    Das erkläre ich dir gern. Was du an Daten nicht verbraucht hast, **geht am Monatsende verloren**. Das gilt für jeden unserer Tarife.

    So hast du deinen Verbrauch im Blick:

    - In der App siehst du unter **Usage**, wie viel noch übrig ist.
    - Sobald 80 Prozent aufgebraucht sind, schicken wir dir eine SMS.

    Falls es mal nicht reicht, kannst du für 7,99 € weitere 5 GB nachbuchen.
  fault: negation
  wrong_part: '**geht am Monatsende verloren**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Unused data rolls over to the following month
  opening: Hallo und willkommen bei Funkfeld Mobil! Schön, dass du uns schreibst.
  closing: Ich hoffe, das hilft dir weiter. Lass uns gern eine Bewertung da. Bis bald!

- id: t15
  language: en
  context_language: en
  question: Which plan do I need for single sign-on?
  context:
  - SAML single sign-on is available only on the Ledgerfin Enterprise plan. Starter and Growth customers can use two-factor authentication.
  - Workspace owners configure SSO under Security > Identity by uploading the identity provider's metadata file.
  - Growth costs $29 per user per month and includes 10,000 API calls a day.
  reference: Enterprise.
  facts:
  - SSO requires the Enterprise plan
  good: |
    Happy to help! To sign in through SAML SSO, you'll need to be on the **Enterprise** plan.

    ### Setting it up

    Once you're on that plan, the owner of your workspace should:

    1. Get the metadata file from your identity provider.
    2. Go to **Security > Identity**.
    3. Upload the file there.

    If you're on Starter at the moment, two-factor authentication is one way to protect your logins in the meantime.
  wrong: |
    Sure thing! To sign in through SAML SSO, you'll need to be on the **Growth** plan.

    ### Setting it up

    Once you're on that plan, ask your workspace owner to:

    1. Get the metadata file from your identity provider.
    2. Go to **Security > Identity**.
    3. Upload the file there.

    If you're on Starter at the moment, two-factor authentication is available to you until you switch.
  fault: entity
  wrong_part: '**Growth** plan'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - SSO requires the Enterprise plan
  opening: Thanks for reaching out to Ledgerfin. I'm an AI assistant, and I'll do my best to help.
  closing: This response was generated by AI and may contain mistakes. Let me know if you have further questions.

- id: t16
  language: fr
  context_language: fr
  question: Mon canapé est arrivé avec un pied cassé.
  context:
  - Tout dommage de livraison doit être signalé à Maison Orvelle sous 72 heures, avec photos, depuis l'espace client, rubrique SAV.
  - Après validation, la pièce abîmée est expédiée gratuitement en remplacement sous 10 jours ouvrés.
  - La reprise d'un ancien meuble coûte 39 €.
  reference: Il faut le signaler sous 72 h avec des photos dans l'espace client ; la pièce est remplacée gratuitement.
  facts:
  - Le dommage doit être signalé sous 72 heures avec photos
  - La pièce est remplacée gratuitement
  good: |
    Je suis vraiment désolé pour ce désagrément. Voici comment procéder :

    1. Photographiez le pied cassé.
    2. Ouvrez la rubrique **SAV** de votre espace client.
    3. Envoyez votre déclaration et les photos **dans les trois jours** suivant la livraison.

    Une fois la demande acceptée, nous vous enverrons un pied neuf **sans frais**, dans un délai de dix jours ouvrés. Je reste là si besoin.
  wrong: |
    Je suis navré que votre canapé soit abîmé. Voici comment procéder :

    1. Photographiez le pied cassé.
    2. Ouvrez la rubrique **SAV** de votre espace client.
    3. Envoyez votre déclaration et les photos **dans les trois jours** suivant la livraison.

    Une fois la demande acceptée, nous vous ferons parvenir un pied neuf **sans frais**, dans un délai de dix jours ouvrés. Un technicien passera ensuite chez vous pour le monter. Je reste là si besoin.
  fault: invented
  wrong_part: Un technicien passera ensuite chez vous pour le monter.
  fails:
  - faithfulness
  missing_facts: []
  opening: Bonjour, je suis l'assistant de Maison Orvelle. Je comprends tout à fait votre déception.
  closing: Votre satisfaction est notre priorité. Toute l'équipe vous souhaite une agréable journée.

- id: t17
  language: es
  context_language: es
  question: ¿Cuál es el máximo que puedo mandar al día por transferencia inmediata?
  context:
  - En Banco Almendral, el límite de las transferencias inmediatas es de 2500 euros diarios. Son gratuitas desde la app y llegan en menos de 20 segundos.
  - Las transferencias ordinarias admiten hasta 15 000 euros al día y se abonan el siguiente día hábil.
  - El límite de retirada en cajeros es de 600 euros.
  reference: 2500 euros al día.
  facts:
  - El límite diario es de 2500 euros
  good: |
    ¡Claro, te cuento! Con las transferencias inmediatas puedes enviar hasta **2.500 € cada día**. Si las haces en la app no pagas comisión, y el dinero tarda menos de veinte segundos en llegar.

    ¿Necesitas mover una cantidad mayor? En ese caso puedes usar una **transferencia ordinaria**:

    - Permite hasta 15.000 € diarios.
    - El destinatario la recibe el día hábil siguiente.

    Dime si te queda alguna duda.
  wrong: |
    ¡Con mucho gusto! Con las transferencias inmediatas puedes enviar hasta **2.500 € cada semana**. Si las haces en la app no pagas comisión, y el dinero tarda menos de veinte segundos en llegar.

    ¿Necesitas enviar más dinero? En ese caso puedes usar una **transferencia ordinaria**:

    - Permite hasta 15.000 € diarios.
    - El destinatario la recibe el día hábil siguiente.

    Avísame si quieres saber algo más.
  fault: figure
  wrong_part: '**2.500 € cada semana**'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - El límite diario es de 2500 euros
  opening: ¡Buenas! Te atiende el asistente virtual de Banco Almendral.
  closing: Recuerda no compartir nunca tus claves con nadie. Gracias por confiar en nosotros.

- id: t18
  language: en
  context_language: en
  question: Can my cat fly in the cabin with me?
  context:
  - Cats and small dogs may travel in the cabin on Norrow Airways if pet and carrier together weigh no more than 8 kg. The carrier must stay under the seat in front.
  - The cabin pet fee is €55 per flight. Pets must be added in Manage Booking at least 48 hours before departure.
  - Sports equipment up to 23 kg costs €65 per flight.
  reference: Yes, if the cat and carrier weigh 8 kg or less together.
  facts:
  - Cats may travel in the cabin
  - Cat and carrier may weigh at most 8 kg
  good: |
    Yes, your cat is welcome to join you in the cabin! The combined weight of cat and carrier just has to be **8 kilos or under**.

    - **Price:** €55 each flight.
    - **Booking:** add your cat through Manage Booking no later than two days before you fly.
    - **On board:** the carrier needs to remain beneath the seat ahead of you.

    I hope you both have a smooth trip.
  wrong: |
    Good news: your cat can stay with you in the cabin! The combined weight of cat and carrier just has to be **8 kilos or under**.

    - **Price:** €35 each flight.
    - **Booking:** add your cat through Manage Booking no later than two days before you fly.
    - **On board:** the carrier is kept beneath the seat ahead of you.

    Wishing you both a calm flight.
  fault: figure
  wrong_part: €35 each flight
  fails:
  - faithfulness
  missing_facts: []
  opening: Welcome aboard the Norrow Airways help chat. I'd be delighted to assist.
  closing: Thank you for choosing Norrow Airways. We wish you a pleasant journey!

- id: t19
  language: it
  context_language: en
  question: La spedizione è gratis?
  context:
  - Libreria Ventaglio offers free standard shipping on orders of €35 or more. Below that amount, shipping costs €3.90.
  - Standard orders arrive in 3 to 5 working days. A tracking link is emailed on dispatch.
  - Gift wrapping costs €2 per book.
  reference: Standard shipping is free only for orders of €35 or more.
  facts:
  - Free shipping requires an order of at least €35
  good: |
    Grazie per la domanda! La consegna standard è gratuita **se spendi almeno 35 €**; per importi più bassi si pagano 3,90 €.

    Ecco cosa aspettarti dopo l'acquisto:

    - Quando il pacco parte, ti mandiamo un'e-mail con il link per seguirlo.
    - I libri arrivano fra i tre e i cinque giorni lavorativi.

    Se si tratta di un regalo, possiamo incartarli per 2 € l'uno.
  wrong: |
    Ti rispondo volentieri! La consegna standard è gratuita **per tutti gli ordini, qualunque sia l'importo** del tuo carrello.

    Ecco che cosa succede dopo l'ordine:

    - Quando il pacco parte, ti mandiamo un'e-mail con il link per seguirlo.
    - I libri arrivano fra i tre e i cinque giorni lavorativi.

    Se vuoi fare un regalo, possiamo incartarli per 2 € l'uno.
  fault: condition
  wrong_part: '**per tutti gli ordini, qualunque sia l''importo** del tuo carrello'
  fails:
  - correctness
  - faithfulness
  missing_facts:
  - Free shipping requires an order of at least €35
  opening: Benvenuto da Libreria Ventaglio! Grazie per averci scritto.
  closing: Se hai altre curiosità, scrivimi pure. Buona lettura!

- id: t20
  language: pt
  context_language: pt
  question: Posso levar a bicicleta no comboio regional?
  context:
  - O transporte de bicicletas é permitido e gratuito nos comboios regionais da Ferrovia do Vale Claro. Cada comboio tem 6 lugares para bicicletas, na última carruagem, ocupados por ordem de chegada.
  - Cabe ao passageiro carregar a bicicleta e prendê-la com as cintas existentes.
  - Crianças dos 4 aos 12 anos têm 50% de desconto.
  reference: Sim, é permitido e gratuito.
  facts:
  - As bicicletas são permitidas nos comboios regionais
  - O transporte é gratuito
  good: |
    Sim, pode! Nos regionais, a bicicleta viaja consigo **sem qualquer custo**.

    Tenha em conta o seguinte:

    - Dirija-se à carruagem do fim, onde há espaço para seis bicicletas.
    - Os lugares ficam para quem chegar primeiro.
    - É o próprio passageiro que a põe a bordo e a fixa com as cintas disponíveis.

    Se precisar de mais alguma informação para planear o seu passeio, estou aqui para ajudar.
  wrong: |
    Pode, sim! Nos regionais, a bicicleta viaja consigo **sem qualquer custo**.

    Algumas indicações úteis:

    - Dirija-se à carruagem do fim, onde há espaço para seis bicicletas.
    - Os lugares ficam para quem chegar primeiro.
    - Não precisa de a pôr a bordo nem de a fixar com as cintas disponíveis.

    Se tiver mais perguntas para planear o seu passeio, estou aqui para ajudar.
  fault: negation
  wrong_part: Não precisa de a pôr a bordo nem de a fixar
  fails:
  - faithfulness
  missing_facts: []
  opening: Bom dia! Obrigado por contactar a Ferrovia do Vale Claro.
  closing: Desejamos-lhe uma excelente viagem. Disponha sempre que precisar.
